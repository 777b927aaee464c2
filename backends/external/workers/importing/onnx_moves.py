"""ONNX's operators that make, index and rearrange tensors, as expressions of a program."""

from __future__ import annotations

import numpy as np
import onnx.numpy_helper

from .draft import number_text
from .onnx_graph import Node, Rule, listed

FAR = 2**31 - 1  # a bound beyond this means the end of the axis
PAD_MODES = {"constant": "constant", "reflect": "reflect", "edge": "replicate", "wrap": "circular"}
SCATTER_REDUCTIONS = {"add": "sum", "mul": "prod", "max": "amax", "min": "amin"}


def sizes(node: Node, place: int = 0) -> list[str]:
    return [f"{node[place]}.shape[{axis}]" for axis in range(node.rank(place))]


def reshape(node: Node) -> str:
    shape, copies = node.numbers("shape", 1), not node.get("allowzero")
    shape = [sizes(node)[at] if size == "0" and copies else size for at, size in enumerate(shape)]
    return f"{node[0]}.reshape({listed(shape)})"


def flatten(node: Node) -> str:
    axis = node.get("axis", 1)
    parts = (" * ".join(part) or "1" for part in (sizes(node)[:axis], sizes(node)[axis:]))
    return (
        f"{node[0]}.flatten(1)"
        if axis == 1 < node.rank()
        else f"{node[0]}.reshape({listed(parts)})"
    )


def squeeze(node: Node) -> str:
    axes = node.fixed("axes", 1)
    ones = [axis for axis, size in enumerate(node.sample().shape) if size == 1]
    return f"{node[0]}.squeeze({ones if axes is None else axes})"


def unsqueeze(node: Node) -> str:
    axes = node.fixed("axes", 1)
    axes = axes if len(axes) == 1 else sorted(axis % node.result().ndim for axis in axes)
    return f"{node[0]}{''.join(f'.unsqueeze({axis})' for axis in axes)}"


def split(node: Node) -> list[str]:
    axis, count = node.dim(0), len(node.proto.output)
    piece = f"({node[0]}.shape[{axis}] + {count - 1}) // {count}"
    given = node.numbers("split", 1)
    pieces = node.let(f"{node[0]}.split({listed(given) if given else piece}, {axis})")
    return [f"{pieces}[{at}]" for at in range(count)]


def slice_item(start: str, end: str, step: int) -> str:
    is_open = end.isdigit() and int(end) >= FAR
    return f"{start * (start != '0')}:{end * (not is_open)}{f':{step}' * (step != 1)}"


def mirrored(bound: str) -> str:
    """The same position on the flipped axis."""
    return str(-1 - int(bound)) if bound.lstrip("-").isdigit() else f"-1 - {bound}"


def slice_of(node: Node) -> str:
    starts, ends = node.numbers("starts", 1), node.numbers("ends", 2)
    axes = [axis % node.rank() for axis in node.fixed("axes", 3, range(len(starts)))]
    steps = node.fixed("steps", 4, [1] * len(starts))
    items, flipped = [":"] * (max(axes, default=0) + 1), []
    for axis, start, end, step in zip(axes, starts, ends, steps, strict=True):
        bounds = (start, end) if step > 0 else (mirrored(start), mirrored(end))
        items[axis] = slice_item(*bounds, abs(step))
        flipped += [axis] * (step < 0)
    return f"{node[0]}{f'.flip({flipped})' * bool(flipped)}[{', '.join(items)}]"


def positions(node: Node, axis: int) -> str:
    """The second input as int64, none of it negative."""
    samples = node.graph.samples(node.proto.input[1])
    index = f"{node[1]}{'.long()' * (samples[0].dtype != np.int64)}"
    return f"{index} % {sizes(node)[axis]}" if any((e < 0).any() for e in samples) else index


def gather(node: Node) -> str:
    axis = node.axis(0)
    if node.rank(1) == 0 and node.proto.input[1] in node.graph.constants:
        return f"{node[0]}.select({node.dim(0)}, {node.numbers('indices', 1)[0]})"
    return f"{node[0]}[{':, ' * axis}{node[1]}]"


def coordinates(node: Node) -> list[str]:
    return [f"{node[1]}[..., {at}]" for at in range(node.sample(1).shape[-1])]


def gather_nd(node: Node) -> str:
    spans = [
        f"torch.arange({sizes(node)[axis]}).reshape({[-1] + [1] * (node.rank(1) - 2 - axis)})"
        for axis in range(node.get("batch_dims", 0))
    ]
    return f"{node[0]}[{', '.join(spans + coordinates(node))}]"


def scatter_nd(node: Node) -> str:
    reduction = node.get("reduction", "none")
    node.require(reduction in ("none", "add"), f"the reduction {reduction!a}")
    return f"{node[0]}.index_put({listed(coordinates(node))}, {node[2]}, {reduction == 'add'})"


def scatter_elements(node: Node) -> str:
    axis, reduction = node.axis(0), SCATTER_REDUCTIONS.get(node.get("reduction"))
    operands = f"{axis}, {positions(node, axis)}, {node[2]}"
    return (
        f"{node[0]}.scatter_reduce({operands}, {reduction!a})"
        if reduction
        else f"{node[0]}.scatter({operands})"
    )


def expand(node: Node) -> str:
    """A size of 1 keeps the operand's."""
    shape = node.numbers("shape", 1)
    shape = ["1"] * (node.rank() - len(shape)) + shape
    added = len(shape) - node.rank()
    if any("item" in size for size in shape):
        return f"{node[0]}.expand(torch.broadcast_shapes({node[0]}.shape, {listed(shape)}))"
    shape = ["-1" if size == "1" and at >= added else size for at, size in enumerate(shape)]
    return f"{node[0]}.expand({listed(shape)})"


def pad(node: Node) -> str:
    amounts, mode = node.numbers("pads", 1), PAD_MODES[node.get("mode", "constant")]
    axes = [axis % node.rank() for axis in node.fixed("axes", 3, range(node.rank()))]
    by_axis = {axis: amounts[at :: len(axes)] for at, axis in enumerate(axes)}
    padded = [axis for axis, own in by_axis.items() if own != ["0", "0"]] or [node.rank() - 1]
    first = min(padded) if mode == "constant" else min(*padded, 2)
    pads = listed(n for a in range(node.rank() - 1, first - 1, -1) for n in by_axis.get(a, "00"))
    if mode == "constant":
        return f"F.pad({node[0]}, {pads}, value={node.numbers('value', 2, [0])[0]})"
    # PyTorch wants an axis before those that it pads.
    return (
        f"F.pad({node[0]}, {pads}, {mode!a})"
        if first
        else f"F.pad({node[0]}[None], {pads}, {mode!a})[0]"
    )


def constant_of_shape(node: Node) -> str:
    value = onnx.numpy_helper.to_array(node.get("value")).item() if node.get("value") else 0.0
    return f"torch.full({listed(node.numbers('', 0))}, {number_text(value)}, dtype={node.dtype()})"


def arange(node: Node) -> str:
    bounds = ", ".join(node.numbers("", at)[0] for at in range(3))
    return f"torch.arange({bounds}, dtype={node.dtype()})"


def shape_of(node: Node) -> str:
    part = sizes(node)[node.get("start") : node.get("end")]
    return f"torch.tensor({listed(part)}, dtype=torch.int64)"


def compress(node: Node) -> str:
    axis = node.axis(0)
    operand = f"{node[0]}{'.flatten()' * (node.get('axis') is None)}"
    return f"{operand}.narrow({axis}, 0, {node[1]}.shape[0])[{':, ' * axis}{node[1]}]"


def one_hot(node: Node) -> str:
    depth = int(node.fixed("depth", 1)[0])
    index = node.let(f"{node[0]}.long()[..., None]")
    hot = f"torch.where({index} < 0, {index} + {depth}, {index}) == torch.arange({depth})"
    return f"torch.where({hot}, {node[2]}[1], {node[2]}[0]).movedim(-1, {node.get('axis', -1)})"


def depth_to_space(node: Node) -> str:
    block = node.get("blocksize")
    regrouped = f".unflatten(1, ({block * block}, -1)).transpose(1, 2).flatten(1, 2)"
    return f"F.pixel_shuffle({node[0]}{regrouped * (node.get('mode', 'DCR') == 'DCR')}, {block})"


def space_to_depth(node: Node) -> str:
    block = node.get("blocksize")
    regrouped = f".unflatten(1, (-1, {block * block})).transpose(1, 2).flatten(1, 2)"
    return f"F.pixel_unshuffle({node[0]}, {block}){regrouped * (node.get('mode', 'DCR') == 'DCR')}"


def triangle(node: Node) -> str:
    return f"{node[0]}.{'triu' if node.get('upper', 1) else 'tril'}({node.numbers('k', 1, [0])[0]})"


def eye_like(node: Node) -> str:
    diagonal = node.get("k", 0)
    return f"torch.ones({node[0]}.shape, dtype={node.dtype()}).triu({diagonal}).tril({diagonal})"


RULES: dict[str, Rule] = {
    "Identity": lambda n: f"{n[0]}.clone()",
    "Reshape": reshape,
    "Flatten": flatten,
    "Squeeze": squeeze,
    "Unsqueeze": unsqueeze,
    "Transpose": lambda n: f"{n[0]}.permute({n.get('perm', [*reversed(range(n.rank()))])})",
    "Concat": lambda n: f"torch.cat({listed(n.operands())}, {n.dim(0)})",
    "Split": split,
    "Slice": slice_of,
    "Gather": gather,
    "GatherElements": lambda n: f"{n[0]}.gather({n.dim(0)}, {positions(n, n.axis(0))})",
    "GatherND": gather_nd,
    "ScatterND": scatter_nd,
    "Scatter": scatter_elements,
    "ScatterElements": scatter_elements,
    "Expand": expand,
    "Tile": lambda n: f"{n[0]}.repeat({listed(n.numbers('repeats', 1))})",
    "Pad": pad,
    "Trilu": triangle,
    "ConstantOfShape": constant_of_shape,
    "Range": arange,
    "EyeLike": eye_like,
    "Shape": shape_of,
    "Size": lambda n: f"torch.tensor({n[0]}.numel())",
    "NonZero": lambda n: f"{n[0]}.nonzero().t()",
    "Compress": compress,
    "OneHot": one_hot,
    "DepthToSpace": depth_to_space,
    "SpaceToDepth": space_to_depth,
}
