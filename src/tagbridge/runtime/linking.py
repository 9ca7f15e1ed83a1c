"""Optimise each kernel once, as a whole.

numba optimises every function that a kernel calls three times and makes machine code of it, then
does so again within each caller. This builds on private parts of numba, as `kernel_cache` does,
which is why `pyproject.toml` bounds its version.
"""

from typing import Any

import llvmlite.binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.runtime import rtsys


class WholeKernelCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, func: Any) -> Any:
        context = self.state.targetctx
        rtsys.initialize(context)  # the allocator does need machine code of its own
        # numba holds its compiler lock, so only what this kernel calls is compiled meanwhile.
        codegen = context.codegen()
        usual, codegen._library_class = codegen._library_class, _Library
        try:
            return super().compile_extra(func)
        finally:
            codegen._library_class = usual


class _Library(JITCodeLibrary):  # type: ignore[misc]
    """A function that Python cannot call stays as it is, until a kernel links it in."""

    _is_entry = False

    def add_ir_module(self, ir_module: Any) -> None:
        for function in ir_module.functions:
            if function.name.startswith("_ZN7cpython"):
                # It only unpacks the arguments, but is often longer than the kernel.
                function.attributes.add("noinline")
                function.attributes.add("optnone")
                self._is_entry = True
        super().add_ir_module(ir_module)

    def _optimize_functions(self, module: llvm.ModuleRef) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        if self._is_entry:
            super()._optimize_final_module()

    def _finalize_final_module(self) -> None:
        if self._is_entry:
            super()._finalize_final_module()
            return
        # numba stores the address of each function's environment in a variable of its code.
        variables = self._final_module.global_variables
        found = [str(each) for each in variables if each.name.startswith("_ZN08NumbaEnv")]
        self._codegen._add_module(llvm.parse_assembly("\n".join(found)))
        self._finalized = True
