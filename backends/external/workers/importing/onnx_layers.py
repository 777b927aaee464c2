"""ONNX's convolutions, poolings, norms and resampling, as expressions of a program."""

from __future__ import annotations

from dataclasses import dataclass

from .onnx_graph import Node, Rule, listed

LINEAR_MODES = {1: "linear", 2: "bilinear", 3: "trilinear"}


@dataclass
class Window:
    kernel: list[int]
    strides: list[int]
    dilations: list[int]
    before: list[int]
    after: list[int]

    @property
    def is_even(self) -> bool:
        return self.before == self.after

    def pads(self, sign: int = 1) -> list[int]:
        """As F.pad takes them."""
        pairs = zip(reversed(self.before), reversed(self.after), strict=True)
        return [sign * amount for pair in pairs for amount in pair]


def same_padding(node: Node, window: Window) -> list[int]:
    """For each axis, what makes its result as long as it is over the stride."""
    totals = {
        tuple(
            max((-(-size // stride) - 1) * stride + (kernel - 1) * dilation + 1 - size, 0)
            for size, kernel, stride, dilation in zip(
                each.shape[2:], window.kernel, window.strides, window.dilations, strict=True
            )
        )
        for each in node.graph.samples(node.proto.input[0])
    }
    node.require(len(totals) == 1, "its auto_pad depends on a dynamic size")
    return list(totals.pop())


def window_of(node: Node) -> Window:
    count = node.rank() - 2
    node.require(1 <= count <= 3, f"{count} spatial axes")
    kernel = node.get("kernel_shape") or list(node.sample(1).shape[2:])
    strides, dilations = (node.get(name, [1] * count) for name in ("strides", "dilations"))
    pads = node.get("pads", [0] * 2 * count)
    window = Window(kernel, strides, dilations, pads[:count], pads[count:])
    if (mode := node.get("auto_pad", "")).startswith("SAME"):
        totals = same_padding(node, window)
        window.before = [(total + (mode == "SAME_LOWER")) // 2 for total in totals]
        window.after = [total - part for total, part in zip(totals, window.before, strict=True)]
    return window


def convolution(node: Node) -> str:
    window = window_of(node)
    operand = node[0] if window.is_even else f"F.pad({node[0]}, {window.pads()})"
    placing = f"{window.strides}, {window.before if window.is_even else 0}, {window.dilations}"
    operands = f"{operand}, {node[1]}, {node[2]}"
    return f"F.conv{len(window.kernel)}d({operands}, {placing}, {node.get('group', 1)})"


def transposed_convolution(node: Node) -> str:
    is_implied = node.get("output_shape") or node.get("auto_pad", "").startswith("SAME")
    node.require(not is_implied, "its padding is implied by output_shape or auto_pad")
    window = window_of(node)
    padding = f"{window.before if window.is_even else 0}, {node.get('output_padding', 0)}"
    placing = f"{window.strides}, {padding}, {node.get('group', 1)}, {window.dilations}"
    text = f"F.conv_transpose{len(window.kernel)}d({node[0]}, {node[1]}, {node[2]}, {placing})"
    return text if window.is_even else f"F.pad({text}, {window.pads(-1)})"


def pads_itself(window: Window) -> bool:
    """PyTorch's poolings pad evenly, and by at most half a window."""
    pairs = zip(window.before, window.kernel, strict=True)
    return window.is_even and all(2 * pad <= size for pad, size in pairs)


def max_pool(node: Node) -> list[str]:
    window, operand, padding = window_of(node), node[0], "0"
    if pads_itself(window):
        padding = str(window.before)
    else:
        operand = f"F.pad({operand}, {window.pads()}, value=float('-inf'))"
    placing = f"{window.strides}, {padding}, {window.dilations}, {bool(node.get('ceil_mode'))}"
    return [f"F.max_pool{len(window.kernel)}d({operand}, {window.kernel}, {placing})"]


def average_pool(node: Node) -> str:
    window, counts_pads = window_of(node), bool(node.get("count_include_pad"))
    node.require(max(window.dilations) == 1, "dilations")

    def pooled(operand: object, padding: object) -> str:
        placing = f"{window.strides}, {padding}, {bool(node.get('ceil_mode'))}, {counts_pads}"
        return f"F.avg_pool{len(window.kernel)}d({operand}, {window.kernel}, {placing})"

    if pads_itself(window):
        return pooled(node[0], window.before)
    share = pooled(f"F.pad(torch.ones_like({node[0]}), {window.pads()})", 0)
    return pooled(f"F.pad({node[0]}, {window.pads()})", 0) + f" / {share}" * (not counts_pads)


def global_pool(node: Node) -> str:
    method = "mean" if node.op == "GlobalAveragePool" else "amax"
    return f"{node[0]}.{method}({[*range(2, node.rank())]}, True)"


def epsilon(node: Node) -> str:
    return f"eps={node.get('epsilon', 1e-5)}"


def batch_norm(node: Node) -> list[str]:
    node.require(not node.get("training_mode"), "training_mode")
    return [f"F.batch_norm({node[0]}, {node[3]}, {node[4]}, {node[1]}, {node[2]}, {epsilon(node)})"]


def instance_norm(node: Node) -> str:
    return f"F.instance_norm({node[0]}, weight={node[1]}, bias={node[2]}, {epsilon(node)})"


def normalized_shape(node: Node) -> str:
    axis = node.axis(-1)
    is_whole = node.sample(1).shape == node.sample().shape[axis:]
    node.require(is_whole, "its scale is broadcast")
    return str(list(node.sample(1).shape))


def layer_norm(node: Node) -> list[str]:
    weights = f"{node[1]}, {node[2]}"
    axes = [*range(node.axis(-1), node.rank())]
    variance = f"{node[0]}.float().var({axes}, correction=0, keepdim=True)"
    return [
        f"F.layer_norm({node[0]}, {normalized_shape(node)}, {weights}, {epsilon(node)})",
        f"{node[0]}.float().mean({axes}, True)",
        f"({variance} + {node.get('epsilon', 1e-5)}).rsqrt()",
    ]


def rms_norm(node: Node) -> list[str]:
    return [f"F.rms_norm({node[0]}, {normalized_shape(node)}, {node[1]}, {epsilon(node)})"]


def local_response_norm(node: Node) -> str:
    node.require(node.get("size") % 2, "an even size")
    factors = listed([node.get("alpha", 1e-4), node.get("beta", 0.75), node.get("bias", 1.0)])[1:-1]
    return f"F.local_response_norm({node[0]}, {node.get('size')}, {factors})"


def dropout(node: Node) -> list[str]:
    node.require(
        not any(node.fixed("training_mode", 2, ())), "training, which draws random numbers"
    )
    return [
        f"F.dropout({node[0]}, training=False)",
        f"torch.ones_like({node[0]}, dtype=torch.bool)",
    ]


def interpolation(node: Node) -> str:
    """The arguments of F.interpolate that place the samples as the node does."""
    mode, is_old = node.get("mode", "nearest"), node.graph.opset < 11
    placing = "asymmetric" if is_old else node.get("coordinate_transformation_mode", "half_pixel")
    rounding = "floor" if is_old else node.get("nearest_mode", "round_prefer_floor")
    extents = list(zip(node.sample().shape[2:], node.result().shape[2:], strict=True))
    has_point = any(new == 1 < old for old, new in extents)
    is_centered = placing == "half_pixel" or (placing == "pytorch_half_pixel" and not has_point)
    if mode == "nearest":
        is_floor = (placing, rounding) == ("asymmetric", "floor")
        has_no_ties = "round" in rounding and all(new % old == 0 for old, new in extents)
        is_exact = is_centered and (has_no_ties or rounding == "round_prefer_ceil")
        node.require(is_floor or is_exact, f"{placing} with {rounding}")
        return "mode='nearest'" if is_floor else "mode='nearest-exact'"
    node.require(is_centered or placing == "align_corners", f"{mode} with {placing}")
    is_usual = node.get("cubic_coeff_a", -0.75) == -0.75 and not node.get("exclude_outside")
    node.require(is_usual and not node.get("antialias"), "its filter")
    name = "bicubic" if mode == "cubic" else LINEAR_MODES[node.rank() - 2]
    return f"mode={name!a}, align_corners={not is_centered}"


def resize(node: Node) -> str:
    is_spatial = 3 <= node.rank() <= 5 and node.sample().shape[:2] == node.result().shape[:2]
    node.require(is_spatial and node.get("axes") is None, "it resizes other axes than an image's")
    if node.has(3):
        extent = f"size={listed(node.numbers('sizes', 3)[2:])}"
    else:
        extent = f"scale_factor={node.fixed('scales', 1 if node.graph.opset < 11 else 2)[2:]}"
    return f"F.interpolate({node[0]}, {extent}, {interpolation(node)})"


def grid_sample(node: Node) -> str:
    mode = {"linear": "bilinear", "cubic": "bicubic"}.get(
        node.get("mode"), node.get("mode", "bilinear")
    )
    placing = f"{node.get('padding_mode', 'zeros')!a}, {bool(node.get('align_corners'))}"
    return f"F.grid_sample({node[0]}, {node[1]}, {mode!a}, {placing})"


def quantization(node: Node) -> tuple[str, str]:
    """The scale and the zero point, shaped to broadcast."""
    node.require(not node.get("block_size"), "blocks")
    per_axis = f".reshape({[-1] + [1] * (node.rank() - 1 - node.axis(1))})" * (
        node.sample(1).size > 1
    )
    return f"{node[1]}{per_axis}", f"{node[2]}{per_axis}.int()" if node.has(2) else "0"


def dequantize(node: Node) -> str:
    scale, zero = quantization(node)
    return f"({node[0]}.int() - {zero}) * {scale}"


def quantize(node: Node) -> str:
    (scale, zero), limits = quantization(node), f"torch.iinfo({node.dtype()})"
    steps = f"({node[0]} / {scale}).round() + {zero}"
    return f"({steps}).clamp({limits}.min, {limits}.max).to({node.dtype()})"


RULES: dict[str, Rule] = {
    "Conv": convolution,
    "ConvTranspose": transposed_convolution,
    "MaxPool": max_pool,
    "AveragePool": average_pool,
    "GlobalAveragePool": global_pool,
    "GlobalMaxPool": global_pool,
    "BatchNormalization": batch_norm,
    "InstanceNormalization": instance_norm,
    "LayerNormalization": layer_norm,
    "RMSNormalization": rms_norm,
    "SimplifiedLayerNormalization": rms_norm,
    "LpNormalization": lambda n: f"F.normalize({n[0]}, {n.get('p', 2)}, {n.axis(-1)}, 1e-30)",
    "LRN": local_response_norm,
    "Dropout": dropout,
    "Resize": resize,
    "Upsample": resize,
    "GridSample": grid_sample,
    "DequantizeLinear": dequantize,
    "QuantizeLinear": quantize,
}
