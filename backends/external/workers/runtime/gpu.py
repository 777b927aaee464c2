"""The state of an NVIDIA GPU, from its driver, whichever library has launched the kernels."""

from __future__ import annotations

import ctypes
import functools

# After one of these, every further call in the process fails. The codes are those of cuda.h.
FATAL = {
    700: "an illegal address",
    702: "the driver's time limit",
    710: "a failed assertion",
    714: "a stack error",
    715: "an illegal instruction",
    716: "a misaligned address",
    717: "an invalid address space",
    718: "an invalid program counter",
    719: "a failed launch",
}


@functools.cache
def driver() -> ctypes.CDLL | None:
    """Loading it does not start it."""
    try:
        return ctypes.CDLL("libcuda.so.1")
    except OSError:
        return None


def has_started() -> bool:
    cuda = driver()
    return bool(cuda and cuda.cuDeviceGetCount(ctypes.byref(ctypes.c_int())) == 0)


def fault() -> str | None:
    """Waits for the kernels that were launched. Says what has spoilt the GPU, if anything has."""
    cuda = driver()
    return FATAL.get(cuda.cuCtxSynchronize()) if cuda else None
