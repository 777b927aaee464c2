"""ONNX's elementwise operators, reductions and products, as expressions of a program."""

from __future__ import annotations

import functools

from .draft import number_text
from .onnx_graph import Node, Rule, listed

METHODS = (
    "Abs Neg Exp Log Sqrt Reciprocal Erf Tanh Sigmoid Relu Floor Ceil Round Sign "
    "Sin Cos Tan Asin Acos Atan Sinh Cosh Asinh Acosh Atanh IsNaN"
)
FUNCTIONS = ("Softplus", "Softsign", "Mish", "HardSwish")
SYMBOLS = {
    **{"Add": "+", "Sub": "-", "Mul": "*", "MatMul": "@", "And": "&", "Or": "|", "Xor": "^"},
    **{"BitwiseAnd": "&", "BitwiseOr": "|", "BitwiseXor": "^", "Equal": "==", "Less": "<"},
    **{"LessOrEqual": "<=", "Greater": ">", "GreaterOrEqual": ">="},
}
# With the operand, and then the axes and keepdim.
REDUCTIONS = {
    "ReduceSum": "{0}.sum({1})",
    "ReduceMean": "{0}.mean({1})",
    "ReduceMax": "{0}.amax({1})",
    "ReduceMin": "{0}.amin({1})",
    "ReduceL1": "{0}.abs().sum({1})",
    "ReduceL2": "torch.linalg.vector_norm({0}, 2, {1})",
    "ReduceSumSquare": "({0} * {0}).sum({1})",
    "ReduceLogSum": "{0}.sum({1}).log()",
    "ReduceLogSumExp": "{0}.logsumexp({1})",
}


def in_own_dtype(node: Node, text: str) -> str:
    """PyTorch widens integers where ONNX does not."""
    return text if node.result().dtype.kind == "f" else f"({text}).to({node.dtype()})"


def reduced_axes(node: Node) -> list[int]:
    axes = node.fixed("axes", 1) or ([] if node.get("noop_with_empty_axes") else range(node.rank()))
    return list(axes)


def reduce(node: Node) -> str:
    axes, keeps, operand = reduced_axes(node), bool(node.get("keepdims", 1)), str(node[0])
    if not axes:  # over a new axis of one element
        axes, keeps, operand = [0], False, f"{operand}[None]"
    if not node.is_float() and node.op in ("ReduceMean", "ReduceL2"):
        operand += ".double()"
    return in_own_dtype(node, REDUCTIONS[node.op].format(operand, f"{axes}, {keeps}"))


def reduce_product(node: Node) -> str:
    keeps = bool(node.get("keepdims", 1))
    axes = [axis % node.rank() for axis in reduced_axes(node)]
    steps = [f".prod({axis}, {keeps})" for axis in sorted(axes, reverse=True)]
    return in_own_dtype(node, f"{node[0]}{''.join(steps)}")


def arg_extreme(node: Node) -> str:
    axis, method = node.dim(0), node.op.lower()
    call = f"{method}({axis}, {bool(node.get('keepdims', 1))})"
    if node.get("select_last_index"):
        return f"{node[0]}.shape[{axis}] - 1 - {node[0]}.flip({axis}).{call}"
    return f"{node[0]}.{call}"


def cumulative_sum(node: Node) -> str:
    axis = node.fixed("axis", 1)[0] % node.rank()
    flip = f".flip({axis})" * bool(node.get("reverse"))
    operand = f"{node[0]}{flip}"
    if node.get("exclusive"):
        pads = [0, 0] * (node.rank() - 1 - axis) + [1, 0]
        operand = f"F.pad({operand}, {pads}).narrow({axis}, 0, {node[0]}.shape[{axis}])"
    return in_own_dtype(node, f"{operand}.cumsum({axis}){flip}")


def top_k(node: Node) -> str:
    [count] = node.numbers("k", 1)
    return f"{node[0]}.topk({count}, {node.dim(-1)}, {bool(node.get('largest', 1))})"


def softmax(node: Node) -> str:
    """Before opset 13, all axes from `axis` on count as one."""
    method = "softmax" if node.op == "Softmax" else "log_softmax"
    axis = node.dim(-1 if node.graph.opset >= 13 else 1)
    if node.graph.opset >= 13 or node.axis(1) == node.rank() - 1:
        return f"{node[0]}.{method}({axis})"
    return f"{node[0]}.flatten({axis}).{method}(-1).reshape({node[0]}.shape)"


def gemm(node: Node) -> str:
    left = f"{node[0]}{'.t()' * bool(node.get('transA'))}"
    alpha, beta = node.get("alpha", 1.0), node.get("beta", 1.0)
    if node.get("transB") and alpha == beta == 1 and (not node.has(2) or node.rank(2) == 1):
        return f"F.linear({left}, {node[1]}, {node[2]})"
    right = f"{node[1]}{'.t()' * bool(node.get('transB'))}"
    if not node.has(2):
        return f"{left} @ {right}" if alpha == 1 else f"{left} @ {right} * {alpha}"
    factors = f", beta={beta}" * (beta != 1) + f", alpha={alpha}" * (alpha != 1)
    return f"torch.addmm({node[2]}, {left}, {right}{factors})"


def divide(node: Node) -> str:
    if node.is_float():
        return f"{node[0]} / {node[1]}"
    return f"{node[0]}.div({node[1]}, rounding_mode='trunc')"


def power(node: Node) -> str:
    is_literal = node.proto.input[1] in node.graph.constants and node.rank(1) == 0
    exponent = node.numbers("exponent", 1)[0] if is_literal else node[1]
    text = f"{node[0]} ** {exponent}"
    is_mixed = node.sample(0).dtype != node.sample(1).dtype
    return f"({text}).to({node.dtype()})" if is_mixed else text


def clip(node: Node) -> str:
    low, high = (node.numbers(name, at) for at, name in enumerate(("min", "max"), 1))
    bounds = ", ".join(each[0] if each else "None" for each in (low, high))
    return f"{node[0]}.clamp({bounds})" if low or high else f"{node[0]}.clone()"


def is_infinite(node: Node) -> str:
    signs = bool(node.get("detect_negative", 1)), bool(node.get("detect_positive", 1))
    node.require(any(signs), "it detects neither infinity")
    return f"{node[0]}.{'isinf' if all(signs) else 'isneginf' if signs[0] else 'isposinf'}()"


def fold(form: str) -> Rule:
    return lambda node: functools.reduce(form.format, node.operands())


def with_numbers(form: str, **defaults: float) -> Rule:
    """`form` has the operand as x, and the attributes by their names."""

    def rule(node: Node) -> str:
        given = {name: number_text(node.get(name, each)) for name, each in defaults.items()}
        return form.format(x=node[0], **given)

    return rule


RULES: dict[str, Rule] = {
    **dict.fromkeys(METHODS.split(), lambda n: f"{n[0]}.{n.op.lower()}()"),
    **dict.fromkeys(FUNCTIONS, lambda n: f"F.{n.op.lower()}({n[0]})"),
    **dict.fromkeys(SYMBOLS, lambda n: f"{n[0]} {SYMBOLS[n.op]} {n[1]}"),
    **dict.fromkeys(REDUCTIONS, reduce),
    **dict.fromkeys(("Not", "BitwiseNot"), lambda n: f"~{n[0]}"),
    **dict.fromkeys(("Cast", "CastLike"), lambda n: f"{n[0]}.to({n.dtype()})"),
    **dict.fromkeys(("ArgMax", "ArgMin"), arg_extreme),
    **dict.fromkeys(("Softmax", "LogSoftmax"), softmax),
    "Div": divide,
    "Mod": lambda n: f"{n[0]}.{'fmod' if n.get('fmod') else 'remainder'}({n[1]})",
    "BitShift": lambda n: f"{n[0]} {'<<' if n.get('direction') == 'LEFT' else '>>'} {n[1]}",
    "Pow": power,
    "Sum": fold("{} + {}"),
    "Max": fold("{}.maximum({})"),
    "Min": fold("{}.minimum({})"),
    "Mean": lambda n: f"({' + '.join(n.operands())}) / {len(n.operands())}",
    "Where": lambda n: f"torch.where({', '.join(n.operands())})",
    "Clip": clip,
    "IsInf": is_infinite,
    "PRelu": lambda n: f"torch.where({n[0]} < 0, {n[0]} * {n[1]}, {n[0]})",
    "Gelu": lambda n: f"F.gelu({n[0]}, approximate={n.get('approximate', 'none')!a})",
    "LeakyRelu": with_numbers("F.leaky_relu({x}, {alpha})", alpha=0.01),
    "Elu": with_numbers("F.elu({x}, {alpha})", alpha=1.0),
    "Celu": with_numbers("F.celu({x}, {alpha})", alpha=1.0),
    "Selu": with_numbers("F.elu({x}, {alpha}) * {gamma}", alpha=1.6732632, gamma=1.050701),
    "HardSigmoid": with_numbers("({x} * {alpha} + {beta}).clamp(0, 1)", alpha=0.2, beta=0.5),
    "ThresholdedRelu": with_numbers("F.threshold({x}, {alpha}, 0)", alpha=1.0),
    "Shrink": with_numbers(
        "({x} - {x}.sign() * {bias}) * ({x}.abs() > {lambd})", bias=0.0, lambd=0.5
    ),
    "ReduceProd": reduce_product,
    "CumSum": cumulative_sum,
    "TopK": top_k,
    "Gemm": gemm,
    "Einsum": lambda n: f"torch.einsum({n.get('equation')!a}, {listed(n.operands())})",
}
