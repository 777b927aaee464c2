"""Fills new memory with a pattern, so that a result that was never written is wrong every time.

A fresh process mostly gets zeros from malloc, and those are often the right answer.
"""

import ctypes

M_PERTURB = -6
# malloc then fills with its complement, 0x5a, which is no small number in any dtype.
PATTERN = 0xA5
SCRIPT_LINE = f"ctypes.CDLL(None).mallopt({M_PERTURB}, {PATTERN})  # new memory is not 0"

mallopt = ctypes.CDLL(None).mallopt


def fill(is_on: bool) -> None:
    mallopt(M_PERTURB, PATTERN if is_on else 0)
