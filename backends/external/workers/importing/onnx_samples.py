"""Inputs for an ONNX model, and every value that ONNX Runtime computes from them."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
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
HINT = "put your own in test_data_set_0/input_0.pb and so on, beside the model"
# These are tried in turn, until the model runs.
IMAGE_SIDES = (8, 32, 112)
INTEGER_ENDS = (100, 10, 4, 2, 1)
LARGEST_FIXED_SIZE = 512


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


def sizes_in_constants(graph: Any) -> list[int]:
    tensors = [*graph.initializer, *(each.t for node in graph.node for each in node.attribute)]
    lists = [e for e in tensors if e.data_type == onnx.TensorProto.INT64 and np.prod(e.dims) <= 8]
    counts = Counter(n for each in lists for n in onnx.numpy_helper.to_array(each).ravel().tolist())
    return [size for size, _ in counts.most_common() if 0 < size <= LARGEST_FIXED_SIZE][:10]


def size_choices(count: int, graph: Any) -> Iterator[list[list[int]]]:
    """For each run, `count` dynamic sizes. The first is taken for the batch, and stays small."""
    runs = range(RUNS if count else 1)
    # Each size grows by a step of its own, so that no size, product or ratio looks like another.
    yield [[2 + run, *(3 + 2 * at + (4 + 2 * at) * run for at in range(count))] for run in runs]
    yield [[2 + 2 * run] * count for run in runs]
    for side in IMAGE_SIDES:
        yield [[1 + 2 * run, *[side * (1 + run)] * count] for run in runs]
    # An exporter may call a size dynamic, and yet have left its example's in a constant.
    for batch, size in itertools.product(sizes_in_constants(graph), repeat=2):
        yield [[batch, *[size] * count]]


def draw(port: Any, shape: Sequence[int], integer_end: int, is_positive: bool, random: Any) -> Any:
    dtype = onnx.helper.tensor_dtype_to_np_dtype(port.type.tensor_type.elem_type)
    if "mask" in port.name.lower() or dtype == np.bool_:
        is_kept = np.array(random.random(shape) < 0.75)
        is_kept[(..., slice(1)) if shape else ...] = True  # no row is masked whole
        return is_kept.astype(dtype)
    if np.issubdtype(dtype, np.integer):
        end = min(2, integer_end) if "type" in port.name.lower() else integer_end
        return np.array(random.integers(0, end, shape), dtype)
    floats = random.uniform(0.1, 0.9, shape) if is_positive else random.normal(size=shape)
    return np.array(floats, dtype)


def draw_feed(ports: Sequence[Any], sizes: Mapping[str, int], *how: Any) -> Values:
    shapes = [[sizes[d] if isinstance(d, str) else d for d in declared_dims(e)] for e in ports]
    return {port.name: draw(port, shape, *how) for port, shape in zip(ports, shapes, strict=True)}


def drawn_feeds(graph: Any) -> Iterator[list[Values]]:
    ports = free_inputs(graph)
    names = dict.fromkeys(d for port in ports for d in declared_dims(port) if isinstance(d, str))
    seen = set()
    for runs in size_choices(len(names), graph):
        # Floats between 0 and 1 give no NaN in `Log` or `Acos`.
        for end, is_positive in itertools.product(INTEGER_ENDS, (False, True)):
            how = end, is_positive, np.random.default_rng(0)
            feeds = [draw_feed(ports, dict(zip(names, own, strict=False)), *how) for own in runs]
            key = hash(tuple((e.shape, e.tobytes()) for feed in feeds for e in feed.values()))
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
    errors: Counter[str] = Counter()
    with_nan = None
    for feeds in [stored] if stored else drawn_feeds(model.graph):
        try:
            runs = evaluate(session, feeds)
        except Exception as error:
            errors[str(error)] += 1
            continue
        if not has_nan(runs):
            return runs
        if with_nan:
            break
        with_nan = runs
    if with_nan:
        return with_nan
    tried = "its stored inputs" if stored else f"all inputs that were tried ({HINT})"
    raise CannotImportError(f"ONNX Runtime fails on {tried}: {errors.most_common(1)[0][0]}")
