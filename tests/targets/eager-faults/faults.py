"""How a fault is declared: a function that returns what PyTorch gives, and what would be right."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Fault:
    show: Callable
    kind: str
    message: str = ""
    tolerance: float = 1e-3


def wrong(show):
    return Fault(show, "wrong")


def wrong_in_float64(show):
    return Fault(show, "wrong", tolerance=1e-12)


def raises(message):
    return lambda show: Fault(show, "raises", message)


def crashes(show):
    return Fault(show, "crashes")
