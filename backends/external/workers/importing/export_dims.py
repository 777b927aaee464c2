"""Which axes an export takes for dynamic."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import torch

from .recording import DynamicAxes, leaves, named_arguments


def is_dynamic(dim: Any) -> bool:
    return not (dim is None or isinstance(dim, int) or dim == torch.export.Dim.STATIC)


def name_of(dim: Any) -> str:
    name = dim if isinstance(dim, str) else getattr(dim, "__name__", "")
    return name if name.isidentifier() else ""


def marks(value: Any, spec: Any) -> Iterator[tuple[int, dict[int, str]]]:
    if spec is None or not isinstance(spec, (Mapping, Sequence)):
        return
    if isinstance(value, torch.Tensor):
        dims = spec.items() if isinstance(spec, Mapping) else enumerate(spec)
        yield id(value), {at % value.dim(): name_of(dim) for at, dim in dims if is_dynamic(dim)}
    elif isinstance(value, Mapping) and isinstance(spec, Mapping):
        for key in value.keys() & spec.keys():
            yield from marks(value[key], spec[key])
    elif not isinstance(spec, Mapping):
        fields = value if isinstance(value, (Mapping, Sequence)) else getattr(value, "__dict__", {})
        children = fields.values() if isinstance(fields, Mapping) else fields
        for child, own in zip(children, spec, strict=False):
            yield from marks(child, own)


def from_dynamic_shapes(model: Any, args: Any, kwargs: Any, spec: Any) -> DynamicAxes:
    """`spec` is the argument `dynamic_shapes` of torch.export."""
    if hasattr(spec, "dynamic_shapes"):  # a ShapesCollection, or AdditionalInputs
        spec = spec.dynamic_shapes(model, args, kwargs)
    named = named_arguments(model, args, kwargs)
    is_flat = isinstance(spec, Sequence) and len(spec) != len(named)
    values = [*args, *kwargs.values()] if is_flat else named
    return dict(marks(values, spec))


def from_dynamic_axes(args: Any, kwargs: Any, names: Sequence[str], spec: Any) -> DynamicAxes:
    """`names` and `spec` are `input_names` and `dynamic_axes` of torch.onnx.export."""
    tensors = [each for _, each in leaves((args, kwargs)) if isinstance(each, torch.Tensor)]
    named = {
        name: axes if isinstance(axes, Mapping) else dict.fromkeys(axes, "")
        for name, axes in spec.items()
    }
    return dict(marks(dict(zip(names, tensors, strict=False)), named))


def from_exported(exported: Any, args: Any, kwargs: Any) -> DynamicAxes:
    """Those that are symbols in the graph of an ExportedProgram."""
    nodes = {node.name: node for node in exported.graph.nodes}
    tensors = [each for _, each in leaves((args, kwargs)) if isinstance(each, torch.Tensor)]
    fakes = [nodes[n].meta["val"] for n in exported.graph_signature.user_inputs if n in nodes]
    fakes = [each for each in fakes if isinstance(each, torch.Tensor)]
    return {
        id(tensor): {
            axis: str(size) if str(size).isidentifier() else ""
            for axis, size in enumerate(fake.shape)
            if not str(size).isdigit()
        }
        for tensor, fake in zip(tensors, fakes, strict=False)
    }
