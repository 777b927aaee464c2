"""The exports that a case needs: as few as it takes for each run to have one that admits it.

An ordinary export assumes that dynamic sizes are at least 2, and slices add guards. Where that
leaves runs out, a size-oblivious export is tried, which assumes neither.
"""

from __future__ import annotations

import contextlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
import torch.fx.experimental._config as shape_config

from ..runtime.blame import Blame
from ..runtime.protocol import Argument, Case, Layout, TargetError
from .export_contract import Contract
from .host import Unit
from .torch_model import make_model, tensors_of
from .tracing import tracing_limits

AUTO, DYNAMIC = "Dim.AUTO", "Dim.DYNAMIC"
# One may fail for the run that it is made at. After that, the program is the likelier cause.
MOST_VAIN_TRIES = 2

# For each dynamic size, the least and the most that it is; or the Python of a hint, such as AUTO.
Dims = Mapping[str, "tuple[int, int] | str"]


@dataclass(frozen=True)
class Export:
    """The detail of a unit."""

    example: int  # the run that it is exported at
    dims: Dims
    copied: Sequence[int]  # the inputs that are returned instead of being written
    oblivious: bool = False
    program: Any = None


def reasoning(oblivious: bool) -> contextlib.AbstractContextManager[Any]:
    """Whatever traces a size-oblivious program again must be so too, or it would add guards."""
    return shape_config.patch(backed_size_oblivious=True) if oblivious else contextlib.nullcontext()


def sizes_of(case: Case, run: int) -> dict[str, int]:
    return {
        dim: size
        for declared, argument in case.arguments(run)
        for dim, size in zip(declared.dims, argument.array.shape, strict=True)
        if isinstance(dim, str)
    }


def small_sizes(case: Case, run: int) -> set[tuple[str, int]]:
    """An export at this run has them fixed."""
    return {(name, size) for name, size in sizes_of(case, run).items() if size < 2}


def has_gaps(argument: Argument, layout: Layout) -> bool:
    return layout.length - layout.offset != math.prod(argument.array.shape)


def odd_strides(case: Case, run: int) -> list[Sequence[int]]:
    """A program may take those that are equal for one symbol, even across a pack."""
    arguments = case.runs[run]
    return [x.layout.strides for x in arguments if x.layout and has_gaps(x, x.layout)]


def shapes_source(units: Sequence[Unit]) -> str:
    """The argument `dynamic_shapes`, as Python."""
    specs = []
    for number, unit in enumerate(units):
        tag = f"_{number}" if len(units) > 1 else ""
        texts = {
            name: dim if isinstance(dim, str) else f"Dim('{name}{tag}', min={dim[0]}, max={dim[1]})"
            for name, dim in unit.detail.dims.items()
        }
        for declared, _ in unit.case.arguments(0):
            axes = [f"{at}: {texts[dim]}" for at, dim in enumerate(declared.dims) if dim in texts]
            specs.append(f"{{{', '.join(axes)}}}")
    return f"[{', '.join(specs)}]" if any(unit.detail.dims for unit in units) else "None"


def export(units: Sequence[Unit]) -> Any:
    """All of them are size-oblivious, or none."""
    cases = [unit.case for unit in units]
    model = make_model(cases, [unit.detail.copied for unit in units])
    shapes = eval(shapes_source(units), {"Dim": torch.export.Dim})
    inputs = tuple(each for unit in units for each in tensors_of(unit.case, unit.detail.example))
    with Blame("export", limits=tracing_limits(cases, ())), reasoning(units[0].detail.oblivious):
        return torch.export.export(model, inputs, dynamic_shapes=shapes)


@dataclass
class Planner:
    case: Case
    copied: Sequence[int]
    options: Mapping[str, str]  # of the host
    needs_bounds: bool  # whether the target plans its memory from the most that a size can be
    vain_tries: int = 0  # of size-oblivious exports

    def hint(self, kind: str, name: str) -> str:
        most = max(sizes_of(self.case, run)[name] for run in range(len(self.case.runs)))
        return f"{kind}(max={most})" if self.needs_bounds else kind

    def automatic_dims(self, example: int) -> Dims:
        sizes = {} if self.options["export_dims"] == "fixed" else sizes_of(self.case, example)
        return {name: self.hint(AUTO, name) for name, size in sizes.items() if size >= 2}

    def declared_dims(self, example: int, runs: Sequence[int]) -> Dims:
        """A size that is the same in all runs has no range, and may well get fixed."""
        dims = dict(self.automatic_dims(example))
        for name in dims:
            sizes = [sizes_of(self.case, run)[name] for run in runs]
            span = min(sizes), max(sizes)
            if span[0] < span[1]:
                ways: Dims = {
                    "ranges": span,
                    "auto": self.hint(AUTO, name),
                    "dynamic": self.hint(DYNAMIC, name),
                }
                dims[name] = ways[self.options["export_dims"]]
        return dims

    def exported(self, example: int, runs: Sequence[int], oblivious: bool) -> Export:
        """As the options ask where the program lets that be, and otherwise with automatic sizes."""
        declared = Export(example, self.declared_dims(example, runs), self.copied, oblivious)
        automatic = replace(declared, dims=self.automatic_dims(example))
        if declared != automatic:
            with contextlib.suppress(TargetError):
                return replace(declared, program=export([Unit(self.case, runs, declared)]))
        return replace(automatic, program=export([Unit(self.case, runs, automatic)]))

    def candidates(self, example: int, runs: Sequence[int]) -> list[int]:
        """Those that have what an export at `example` fixes."""
        small, strides = small_sizes(self.case, example), odd_strides(self.case, example)
        return [
            run
            for run in runs
            if small <= small_sizes(self.case, run) and odd_strides(self.case, run) == strides
        ]

    def peers(self, example: int, runs: Sequence[int]) -> list[int]:
        """Those that an ordinary export at `example` may serve."""
        small = small_sizes(self.case, example)
        return [x for x in self.candidates(example, runs) if small_sizes(self.case, x) == small]

    def ordinary(self, runs: Sequence[int]) -> Unit:
        """It serves the first of the runs whatever becomes of that."""
        detail = self.exported(runs[0], runs, False)
        others = self.admitted(detail.program, runs[1:], False)
        return Unit(self.case, [runs[0], *others], detail)

    def admitted(self, program: Any, runs: Sequence[int], oblivious: bool) -> list[int]:
        contract = Contract(program, oblivious)
        return [run for run in runs if contract.admits(tensors_of(self.case, run))]

    def oblivious(self, example: int, runs: Sequence[int], to_beat: int) -> Unit | None:
        """None unless it serves more runs than `to_beat`.

        PyTorch calls this mode experimental, so no failure of its own counts. Its decompositions
        may add guards that the export lacks, for which a compiler that calls them is not to blame.
        """
        with contextlib.suppress(TargetError):
            detail = self.exported(example, runs, True)
            served = self.admitted(detail.program, runs, True)
            if example in served and len(served) > to_beat:
                # A copy, since decomposing leaves its guards and symbols behind in a program.
                program = export([Unit(self.case, runs, detail)])
                with Blame("export"), reasoning(True):
                    decomposed = program.run_decompositions()
                served = self.admitted(decomposed, served, True)
            if example in served and len(served) > to_beat:
                return Unit(self.case, served, detail)
        self.vain_tries += 1
        return None

    def next_unit(self, left: Sequence[int]) -> Unit:
        is_wanted = self.options["export_sizes"] == "oblivious" and has_oblivious_sizes()
        is_vain = self.options["export_dims"] == "fixed" or self.vain_tries >= MOST_VAIN_TRIES
        if not is_wanted or is_vain:
            return self.ordinary(self.peers(left[0], left))
        example = min(left, key=lambda run: len(small_sizes(self.case, run)))
        candidates, peers = self.candidates(example, left), self.peers(example, left)
        wider = self.oblivious(example, candidates, len(peers)) if peers != candidates else None
        if wider:
            return wider
        ordinary = self.ordinary(peers)
        if ordinary.runs == peers or not ordinary.detail.dims:
            return ordinary
        return self.oblivious(example, peers, len(ordinary.runs)) or ordinary

    def units(self) -> list[Unit]:
        units, left = [], list(range(len(self.case.runs)))
        while left:
            units.append(self.next_unit(left))
            left = [run for run in left if run not in units[-1].runs]
        return sorted(units, key=lambda unit: unit.runs[0])


def has_oblivious_sizes() -> bool:
    """Older releases lack them."""
    return hasattr(shape_config, "backed_size_oblivious")
