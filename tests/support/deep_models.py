"""Writes a case of a deep program, with seeded inputs and no stored outputs.

Each run has inputs and weights of its own, so that one compilation meets several seeds.
"""

import argparse
import json
import random

HEADS = 4


def attention_input(name, tokens, width):
    return f"{name}.view({tokens}, {HEADS}, {width // HEADS}).transpose(0, 1)"


def encoder_inputs(depth, tokens, width):
    inputs = {"x": ([tokens, width], 0, 1)}
    for i in range(depth):
        for name, rows, columns in ("qkv", 3, 1), ("out", 1, 1), ("up", 2, 1), ("down", 1, 2):
            inputs[f"w_{name}{i}"] = [rows * width, columns * width], 0, (columns * width) ** -0.5
            inputs[f"b_{name}{i}"] = [rows * width], 0, 0.1
        for name in "first", "second":
            inputs[f"w_{name}{i}"] = [width], 1, 0.1
            inputs[f"b_{name}{i}"] = [width], 0, 0.1
    return inputs


def encoder(depth, tokens, width):
    program = []
    for i in range(depth):
        program.append(f"qkv = F.linear(x, w_qkv{i}, b_qkv{i})")
        for n, name in enumerate("qkv"):
            part = f"qkv[:, {n * width}:{(n + 1) * width}]"
            program.append(f"{name} = {attention_input(part, tokens, width)}")
        program += [
            "a = F.scaled_dot_product_attention(q, k, v)",
            f"a = F.linear(a.transpose(0, 1).reshape({tokens}, {width}), w_out{i}, b_out{i})",
            f"x = F.layer_norm(x + a, ({width},), w_first{i}, b_first{i})",
            f"h = F.linear(F.gelu(F.linear(x, w_up{i}, b_up{i})), w_down{i}, b_down{i})",
            f"x = F.layer_norm(x + h, ({width},), w_second{i}, b_second{i})",
        ]
    return encoder_inputs(depth, tokens, width), program


def repeated(*block):
    """A model whose blocks share the weights `a` and `b`."""

    def model(depth, tokens, width):
        inputs = {
            "x": ([tokens, width], 0, 1),
            "a": ([width, 4 * width], 0, width**-0.5),
            "b": ([4 * width, width], 0, (4 * width) ** -0.5),
        }
        return inputs, list(block) * depth

    return model


MODELS = {
    "encoder": encoder,
    "residual": repeated("x = x + (x @ a).relu() @ b"),
    "kinks": repeated("x = ((x @ a).clamp(-1.0, 1.0) @ b * 2).relu()"),
    "tanh": repeated("x = (x @ a).tanh() @ b * 1.5"),
    "gated": repeated("h = x @ a", "x = x + (h * h.sigmoid()) @ b * 0.5"),
    "softmax": repeated("x = x + (x @ a).softmax(1) @ b * 8"),
    "normalized": repeated(
        "x = x + (x @ a).relu() @ b",
        "x = x - x.mean(1, keepdim=True)",
        "x = x / ((x * x).mean(1, keepdim=True) + 1e-5).sqrt()",
    ),
    "pointwise": repeated("x = x * 2.1 - x * 1.1", "x = (x.exp() + 1).log() * 1.3 - x / 3 - 0.9"),
    "sums": repeated(
        "h = (x @ a).sigmoid()",
        "x = (x + (h[:, :, None] * b.abs()).mean() - x.cumsum(1) / 16).tanh() * 2",
    ),
}


def tensor(rng, shape, mean, deviation):
    count = shape[0] * shape[-1] if len(shape) == 2 else shape[0]
    return {"shape": shape, "data": [round(rng.gauss(mean, deviation), 4) for _ in range(count)]}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=MODELS)
    parser.add_argument("--depth", type=int, default=12)
    parser.add_argument("--tokens", type=int, default=8)
    parser.add_argument("--width", type=int, default=32)
    parser.add_argument("--dtype", default="float32")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--runs", type=int, default=1)
    options = parser.parse_args()
    inputs, program = MODELS[options.model](options.depth, options.tokens, options.width)
    seeded = [random.Random(options.seed + run) for run in range(options.runs)]
    case = {
        "edgewise": 1,
        "inputs": [f"{name}: {options.dtype}{shape}" for name, (shape, _, _) in inputs.items()],
        "program": [*program, "return x"],
        "runs": [
            {"inputs": {name: tensor(rng, *how) for name, how in inputs.items()}} for rng in seeded
        ],
    }
    print(json.dumps(case))


if __name__ == "__main__":
    main()
