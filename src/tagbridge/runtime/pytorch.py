"""Where PyTorch computes, in what precision and on how many threads."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch


@contextmanager
def one_thread() -> Iterator[None]:
    """PyTorch's sums depend on its thread count."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def fastest_precision() -> Any:
    """bfloat16 where the hardware multiplies it natively; elsewhere it is slower than float32."""
    if device() == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.bfloat16 if native else torch.float32
