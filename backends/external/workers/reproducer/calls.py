"""What a built-in target is told of a script's program, and the lines with which it answers.

Such a target may define `quote(program, **options) -> Calls`: what its `compile` and `run` do, as a
user would write it for this one program. Without that, those functions are copied into the script.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from ..runtime.protocol import Case

# From here on, a compiler may share a loop among threads.
LEAST_LARGE = 512


def tuple_text(items: Sequence[str]) -> str:
    return f"({', '.join(items)}{',' * (len(items) == 1)})"


def feeds_text(names: Iterable[str], values: Iterable[str]) -> str:
    items = [f'"{name}": {value}' for name, value in zip(names, values, strict=True)]
    return f"{{{', '.join(items)}}}"


def keywords(options: Mapping[str, str]) -> str:
    """Options as the end of a call's arguments."""
    return "".join(
        f", {key}={value!r}" if key.isidentifier() else f", **{{{key!r}: {value!r}}}"
        for key, value in options.items()
    )


def returned_places(case: Case, written: Sequence[int] = ()) -> list[int]:
    """Those of a model's outputs, among the outputs and then the inputs of its case."""
    return [*range(case.output_count), *(case.output_count + at for at in written)]


def output_names(count: int) -> list[str]:
    return ["actual"] if count == 1 else [f"y{at}" for at in range(count)]


@dataclass(frozen=True)
class Program:
    case: Case
    name: str  # the Python that gives it, such as "f", "Model()", "exported" or "model"
    inputs: Mapping[str, str]  # for each variable, its dtype
    outputs: Mapping[str, str]  # the same, for those that a run is to set
    is_large: bool

    @property
    def arguments(self) -> str:
        return ", ".join(self.inputs)

    @property
    def results(self) -> str:
        """What to assign a call to that returns a lone output as it is."""
        return ", ".join(self.outputs)

    @property
    def unpacked(self) -> str:
        """What to assign a call to that always returns a sequence."""
        return self.results if len(self.outputs) > 1 else tuple_text(list(self.outputs))


@dataclass(frozen=True)
class Calls:
    compile: Sequence[str]
    run: Sequence[str]  # repeated for each run; sets the outputs
    imports: Sequence[str] = ()  # beside those of script.USUAL_IMPORTS
    settings: Sequence[str] = ()  # of the process, before any tensor is made
    definition: str = ""
    # From an output's variable and dtype to a tensor; or to an array, if the target takes those.
    unwrap: Callable[[str, str], str] = lambda name, _: name
    # For a compiler that exports a module itself: the call that takes the place of the export.
    exporter: str = "exported = torch.export.export"
    gives_tensors: bool = False  # even though the target takes arrays
    narrowed: Mapping[str, str] = field(default_factory=dict)  # integer dtypes that it returns so
