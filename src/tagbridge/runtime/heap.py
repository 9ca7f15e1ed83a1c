"""Give freed memory back to the system."""

import ctypes
import sys


def trim_heap() -> None:
    """glibc keeps what smaller arrays have freed, but takes new memory for each large one."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
