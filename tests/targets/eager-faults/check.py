"""Checks that eager PyTorch still has each fault of docs/eager-faults.md.

Prints a line for each, and exits 1 if one is gone or fails in another way.
"""

import os
import resource
import sys
import warnings
from types import ModuleType

import forward
import gradients
import torch
from faults import Fault


def faults_of(module: ModuleType) -> list[Fault]:
    return [item for item in vars(module).values() if isinstance(item, Fault)]


def outcome(fault: Fault) -> str:
    try:
        got, wanted = fault.show()
    except (RuntimeError, IndexError) as error:
        return f"raises {error}"
    same = got.dtype == wanted.dtype and got.shape == wanted.shape
    if same and torch.allclose(got, wanted, rtol=fault.tolerance, atol=0, equal_nan=True):
        return "right"
    return f"wrong: {got!r} for {wanted!r}"


def outcome_in_child(fault: Fault) -> str:
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        os.write(writer, outcome(fault).encode())
        os._exit(0)
    os.close(writer)
    with os.fdopen(reader) as pipe:
        text = pipe.read()
    _, status = os.waitpid(child, 0)
    return "crashes" if os.WIFSIGNALED(status) else " ".join(text.split())


def main() -> int:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    warnings.simplefilter("ignore")
    changed = 0
    for fault in faults_of(forward) + faults_of(gradients):
        seen = outcome_in_child(fault)
        stands = seen.startswith(fault.kind) and fault.message in seen
        changed += not stands
        print(f"{'stands' if stands else 'CHANGED'} {fault.show.__name__}: {seen}", flush=True)
    return 1 if changed else 0


if __name__ == "__main__":
    sys.exit(main())
