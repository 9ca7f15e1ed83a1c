"""Eight float32 values that a kernel adds and multiplies at once.

Our inner loops run over 17 tags or 25 words, too few for the compiler to vectorise by itself.
`load` and `store` do not check bounds: pad rows with `padded`.
`prefetch` asks for an item of a contiguous array ahead of its use, and is harmless out of bounds.
"""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WIDTH = 8
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_INDEX = ir.IntType(32)


def padded(length: int) -> int:
    return -(-length // WIDTH) * WIDTH


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="lanes")


_LANES = _LanesType()
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_INDEX, WIDTH), order))


def _as_vector(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == _LANES:
        return value
    scalar = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(ir.Constant(_VECTOR, None), scalar, _INDEX(0))
    return _shuffle(builder, first, [0] * WIDTH)


def _pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind = signature.args[0]
    array = context.make_array(kind)(context, builder, arguments[0])
    index = [context.cast(builder, arguments[k], signature.args[k], types.intp) for k in (1, 2)]
    item = cgutils.get_item_pointer(context, builder, kind, array, index)
    return builder.bitcast(item, _VECTOR.as_pointer())


def _is_matrix(kind: Any) -> bool:
    return bool(kind.dtype == types.float32 and kind.ndim == 2 and kind.layout == "C")


def _load(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_pointer(context, builder, signature, arguments), align=4, typ=_VECTOR)

    return (_LANES(matrix, row, column), emit) if _is_matrix(matrix) else None


def _store(_: Any, matrix: Any, row: Any, column: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[3], _pointer(context, builder, signature, arguments), align=4)
        return context.get_dummy_value()

    return (types.none(matrix, row, column, _LANES), emit) if _is_matrix(matrix) else None


def _splat(_: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _as_vector(context, builder, arguments[0], value)

    return _LANES(value), emit


def _prefetch(_: Any, vector: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(vector)(context, builder, arguments[0])
        place = context.cast(builder, arguments[1], index, types.intp)
        address = builder.bitcast(builder.gep(array.data, [place]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INDEX, _INDEX, _INDEX])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, _INDEX(0), _INDEX(3), _INDEX(1)])
        return context.get_dummy_value()

    return types.none(vector, index), emit


def _arithmetic(instruction: str) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, a, b: getattr(builder, instruction)(a, b, flags=["contract"])


def _larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


def _lanewise(combine: Callable[[Any, Any, Any], Any]) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        operands = zip(arguments, signature.args, strict=True)
        left, right = (_as_vector(context, builder, *operand) for operand in operands)
        return combine(builder, left, right)

    return emit


def _maximum(_: Any, a: Any, b: Any) -> Any:
    return _LANES(a, b), _lanewise(_larger)


def _reduction(combine: Callable[[Any, Any, Any], Any]) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = arguments[0]
        for distance in (4, 2, 1):
            swapped = _shuffle(builder, vector, [lane ^ distance for lane in range(WIDTH)])
            vector = combine(builder, vector, swapped)
        return builder.extract_element(vector, _INDEX(0))

    return intrinsic(lambda _, lanes: (types.float32(_LANES), emit))


def _define_operator(instruction: str, *operators: Any) -> None:
    for each in operators:
        type_callable(each)(lambda _: lambda a, b: _LANES if _LANES in (a, b) else None)
        for operands in ((_LANES, _LANES), (_LANES, types.Number), (types.Number, _LANES)):
            lower_builtin(each, *operands)(_lanewise(_arithmetic(instruction)))


_define_operator("fadd", operator.add, operator.iadd)
_define_operator("fsub", operator.sub, operator.isub)
_define_operator("fmul", operator.mul, operator.imul)

if TYPE_CHECKING:
    Lanes = Any

    def load(matrix: Any, row: Any, column: Any) -> Lanes: ...
    def store(matrix: Any, row: Any, column: Any, lanes: Lanes) -> None: ...
    def prefetch(array: Any, flat_index: Any) -> None: ...
    def splat(value: Any) -> Lanes: ...
    def maximum(a: Lanes, b: Lanes) -> Lanes: ...
    def total(lanes: Lanes) -> Any: ...
    def largest(lanes: Lanes) -> Any: ...
else:
    Lanes = _LanesType
    load = intrinsic(_load)
    store = intrinsic(_store)
    prefetch = intrinsic(_prefetch)
    splat = intrinsic(_splat)
    maximum = intrinsic(_maximum)
    total = _reduction(_arithmetic("fadd"))
    largest = _reduction(_larger)
