"""The statements that one call of a model runs, and the tensors that they start from."""

from __future__ import annotations

import traceback
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from .draft import DTYPES, RESERVED, Check, Names, names_in
from .traced_numbers import Scope

MARKS = ("dynamic", "weak_dynamic", "unbacked", "strict_unbacked")
TORCH_FOLDER = str(Path(torch.__file__).parent)


@dataclass
class TracedInput:
    name: str
    tensor: torch.Tensor
    is_argument: bool

    def __post_init__(self) -> None:
        self.before = self.tensor.detach().clone()
        self.before_layout = self.tensor.detach()  # for its strides, which a write may change
        self.version = version_of(self.tensor)


def version_of(tensor: torch.Tensor) -> int:
    return 0 if tensor.is_inference() else int(tensor._version)


def obstacle(tensor: torch.Tensor) -> str:
    """Why a case cannot hold the tensor, or ""."""
    if str(tensor.dtype).removeprefix("torch.") not in DTYPES:
        return f"a case has no tensors of {tensor.dtype}"
    if tensor.is_nested or tensor.layout != torch.strided:
        return "a case has no sparse or nested tensors"
    if tensor.is_meta or torch._C._dispatch_keys(tensor).has(torch._C.DispatchKey.Python):
        return f"a {type(tensor).__name__} on {tensor.device} has no data that a case could hold"
    return ""


def memory_of(tensor: torch.Tensor) -> tuple[Any, ...]:
    return tensor.data_ptr(), tensor.dtype, tensor.shape, tensor.stride()


def marked_axes(tensor: torch.Tensor) -> dict[int, str]:
    marks = [getattr(tensor, f"_dynamo_{kind}_indices", ()) for kind in MARKS]
    return {axis % tensor.dim(): "" for axes in marks for axis in axes}


def users_line() -> str:
    """The innermost place on the stack that is neither ours nor PyTorch's."""
    for frame in reversed(traceback.extract_stack()):
        if not frame.filename.startswith(("<", TORCH_FOLDER)):
            return f"line {frame.lineno} of {Path(frame.filename).name}: "
    return ""


class Trace:
    def __init__(self, check: Check) -> None:
        self.check = check
        self.scope = Scope()
        self.names = Names()
        self.wishes: dict[int, str] = {}  # by id, what to call a tensor that is yet to be read
        self.inputs: dict[str, TracedInput] = {}
        self.lines: list[str] = []
        self.notices: list[str] = []
        self.problem = ""  # the first reason why this is no case; the call goes on regardless
        self.items: set[str] = set()  # the names that hold numbers
        self.by_id: dict[int, tuple[torch.Tensor, str]] = {}  # kept alive, so that no id is reused
        self.by_memory: dict[tuple[Any, ...], str] = {}

    def refuse(self, cause: str) -> None:
        self.problem = self.problem or f"{users_line()}{cause}"

    def notice(self, text: str) -> None:
        self.notices.append(f"{users_line()}{text}")

    def bind(self, tensor: torch.Tensor, name: str) -> None:
        self.by_id[id(tensor)] = tensor, name
        if cause := obstacle(tensor):
            self.refuse(cause)
        elif tensor.numel():
            self.by_memory.setdefault(memory_of(tensor), name)

    def add_input(self, tensor: torch.Tensor, wish: str, is_argument: bool) -> str:
        name = self.names.new(wish)
        self.inputs[name] = TracedInput(name, tensor, is_argument)
        self.bind(tensor, name)
        return name

    def knows(self, tensor: torch.Tensor) -> bool:
        return id(tensor) in self.by_id

    def name_of(self, tensor: torch.Tensor) -> str:
        """One that no statement has made is the model's: a weight, a buffer or a global."""
        if self.knows(tensor):
            return self.by_id[id(tensor)][1]
        # Autograd, and `Parameter`, wrap a tensor in a new object without any operator.
        twin = None if obstacle(tensor) else self.by_memory.get(memory_of(tensor))
        wish = self.wishes.get(id(tensor), "weight")
        return twin or self.add_input(tensor, wish, bool(marked_axes(tensor)))

    def is_weight(self, tensor: torch.Tensor) -> bool:
        found = self.inputs.get(self.name_of(tensor))
        return found is not None and not found.is_argument

    def wish_for(self, tensors: Mapping[str, Any]) -> None:
        for name, value in tensors.items():
            if isinstance(value, torch.Tensor):
                self.wishes.setdefault(id(value), name)

    def objection(self, statement: str) -> str:
        """Why the language does not take the statement, or ""."""
        read = names_in([statement]) & (self.names.taken - RESERVED)
        tensors = [f"{name}: int64[]" for name in sorted(read | {"_"})]
        numbers = [f"{name} = {name}.item()" for name in sorted(read & self.items)]
        return self.check(tensors, [*numbers, statement, "return _"])

    def assign(self, wish: str, results: Sequence[torch.Tensor], text: str, unpacks: bool) -> None:
        names = [self.names.new(wish) for _ in results]
        for result, name in zip(results, names, strict=True):
            self.bind(result, name)
        self.lines.append(f"{', '.join(names)}{',' * (unpacks and len(names) == 1)} = {text}")

    def assign_item(self, text: str) -> str:
        name = self.names.new("item")
        self.items.add(name)
        self.lines.append(f"{name} = {text}")
        return name
