"""Inputs for an ONNX model, and every value that ONNX Runtime computes from them."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnx.helper
import onnx.numpy_helper
import onnxruntime as ort

from ..compilers.ort_common import CPU, session_options
from .draft import CannotImportError

Values = dict[str, Any]
RUNS = 2
# Tried in turn, until the model runs. Convolutions and poolings may need large images.
SMALLEST_SIZES = (2, 8, 32, 224)
INTEGER_ENDS = (100, 10, 4, 2, 1)


@dataclass(frozen=True)
class Recipe:
    smallest_size: int
    is_aligned: bool  # all dynamic sizes but the first are one multiple of the smallest
    integer_end: int
    is_positive: bool  # floats lie between 0 and 1, where `Log` and `Acos` give no NaN


def free_inputs(graph: Any) -> list[Any]:
    initialized = {each.name for each in graph.initializer}
    return [each for each in graph.input if each.name not in initialized]


def declared_dims(port: Any) -> list[int | str]:
    """A size that is neither given nor named is dynamic, and named for its axis."""
    tensor = port.type.tensor_type
    if not port.type.HasField("tensor_type") or not tensor.HasField("shape"):
        raise CannotImportError(f"the input {port.name!r} is no tensor of a known rank")
    return [
        dim.dim_value
        if dim.HasField("dim_value") and dim.dim_value >= 0
        else dim.dim_param or f"n{at}"
        for at, dim in enumerate(tensor.shape.dim)
    ]


def sizes_for(ports: Sequence[Any], recipe: Recipe, run: int) -> dict[str, int]:
    """They differ between runs, and unless aligned from each other, so that each can be told."""
    names = dict.fromkeys(d for port in ports for d in declared_dims(port) if isinstance(d, str))
    start = recipe.smallest_size
    rest = [start + 1 + 2 * at + 3 * run for at in range(len(names))]
    rest = [start * (1 + run)] * len(names) if recipe.is_aligned else rest
    # The first is taken for the batch, which stays small.
    first = rest[:1] if recipe.is_aligned and start == SMALLEST_SIZES[0] else [2 - run]
    return dict(zip(names, [*first, *rest], strict=False))


def draw(port: Any, sizes: Mapping[str, int], recipe: Recipe, random: Any) -> Any:
    shape = [sizes[dim] if isinstance(dim, str) else dim for dim in declared_dims(port)]
    dtype = onnx.helper.tensor_dtype_to_np_dtype(port.type.tensor_type.elem_type)
    if "mask" in port.name.lower() or dtype == np.bool_:
        is_kept = np.array(random.random(shape) < 0.75)
        is_kept[(..., slice(1)) if shape else ...] = True  # no row is masked whole
        return is_kept.astype(dtype)
    if np.issubdtype(dtype, np.integer):
        end = min(2, recipe.integer_end) if "type" in port.name.lower() else recipe.integer_end
        return np.array(random.integers(0, end, shape), dtype)
    floats = random.uniform(0.1, 0.9, shape) if recipe.is_positive else random.normal(size=shape)
    return np.array(floats, dtype)


def drawn_feeds(ports: Sequence[Any]) -> Iterator[list[Values]]:
    is_dynamic = any(isinstance(dim, str) for port in ports for dim in declared_dims(port))
    seen = set()
    for choice in itertools.product(SMALLEST_SIZES, (False, True), INTEGER_ENDS, (False, True)):
        recipe, random = Recipe(*choice), np.random.default_rng(0)
        runs = [sizes_for(ports, recipe, run) for run in range(RUNS if is_dynamic else 1)]
        feeds = [{each.name: draw(each, sizes, recipe, random) for each in ports} for sizes in runs]
        key = hash(tuple(each.tobytes() for feed in feeds for each in feed.values()))
        if key not in seen:
            seen.add(key)
            yield feeds


def stored_feeds(path: Path, ports: Sequence[Any]) -> list[Values]:
    """From the folders test_data_set_N beside the model, as ONNX's own tests have them."""
    feeds = []
    for folder in sorted(path.parent.glob("test_data_set_*")):
        files = [folder / f"input_{at}.pb" for at in range(len(ports))]
        if all(file.exists() for file in files):
            arrays = [onnx.numpy_helper.to_array(onnx.load_tensor(file)) for file in files]
            feeds.append({port.name: array for port, array in zip(ports, arrays, strict=True)})
    return feeds


def open_with_all_values(model: Any) -> Any:
    probe = onnx.ModelProto()
    probe.CopyFrom(model)
    returned = {each.name for each in probe.graph.output}
    for name in (name for node in probe.graph.node for name in node.output):
        if name and name not in returned:
            probe.graph.output.add(name=name)
    try:
        return ort.InferenceSession(probe.SerializeToString(), session_options("disable"), [CPU])
    except Exception as error:
        raise CannotImportError(f"ONNX Runtime refuses it: {error}") from error


def evaluate(session: Any, feeds: Sequence[Values]) -> list[Values]:
    names = [each.name for each in session.get_outputs()]
    return [{**feed, **dict(zip(names, session.run(None, feed), strict=True))} for feed in feeds]


def has_nan(runs: Sequence[Values]) -> bool:
    arrays = [each for run in runs for each in run.values() if isinstance(each, np.ndarray)]
    return any(np.isnan(each).any() for each in arrays if each.dtype.kind == "f")


def sample(model: Any, path: Path) -> list[Values]:
    """For each run, every value of the graph but its initializers."""
    ports, session = free_inputs(model.graph), open_with_all_values(model)
    stored = stored_feeds(path, ports)
    first_error, with_nan = None, None
    for feeds in [stored] if stored else drawn_feeds(ports):
        try:
            runs = evaluate(session, feeds)
        except Exception as error:
            first_error = first_error or error
            continue
        if not has_nan(runs):
            return runs
        if with_nan:
            return with_nan
        with_nan = runs
    if with_nan:
        return with_nan
    raise CannotImportError(
        f"ONNX Runtime fails on {'its stored inputs' if stored else 'every input that was tried'}; "
        f"test_data_set_0/input_0.pb and so on, beside the model, supply them: {first_error}"
    )
