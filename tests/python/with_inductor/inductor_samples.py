"""Inductor as a worker has it, and cases for it."""

from __future__ import annotations

import functools
import os
import textwrap
from collections.abc import Collection

import torch
from edgewise_workers.frontends.tensors import to_array
from edgewise_workers.loading import load_layers
from edgewise_workers.runtime.protocol import Argument, Case, Input
from edgewise_workers.runtime.target import Target
from edgewise_workers.runtime.workspace import Workspace
from samples import SOURCES

# A folder of the workers has the precompiled headers already.
WORKSPACE = Workspace(f"{os.environ['EDGEWISE_TEST_CACHE']}/edgewise/work/inductor")


@functools.cache
def started(name: str) -> Target:
    start = {"name": name, "target": f"target_{name}", "options": {}, "compiles": True}
    return load_layers(SOURCES, start)[name]


def ramp(*shape: int) -> torch.Tensor:
    return torch.linspace(-2, 3, torch.Size(shape).numel()).reshape(shape)


def case_of(body: str, constants: Collection[str] = (), **inputs: torch.Tensor) -> Case:
    """It has one run and one output."""
    source = f"import torch\ndef program({', '.join(inputs)}):\n{textwrap.indent(body, '    ')}\n"
    declared = [Input(name, tuple(each.shape), name in constants) for name, each in inputs.items()]
    return Case(source, declared, 1, [[Argument(to_array(each), None) for each in inputs.values()]])
