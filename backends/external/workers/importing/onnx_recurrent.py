"""ONNX's recurrent layers, unrolled over a sequence of one length."""

from __future__ import annotations

from collections.abc import Callable

from .onnx_graph import Node, Rule, listed

# From a step's terms of the input and of the state, and the states, to the next states.
Cell = Callable[[Node, str, Callable[[str], str], list[str]], list[str]]
USUAL_ACTIVATIONS = {
    "RNN": [b"Tanh"],
    "GRU": [b"Sigmoid", b"Tanh"],
    "LSTM": [b"Sigmoid", b"Tanh", b"Tanh"],
}


def gates(node: Node, text: str, count: int) -> list[str]:
    pieces = node.let(f"({text}).chunk({count}, -1)")
    return [f"{pieces}[{at}]" for at in range(count)]


def rnn_cell(
    node: Node, given: str, recurrent: Callable[[str], str], states: list[str]
) -> list[str]:
    return [node.let(f"({given} + {recurrent(states[0])}).tanh()")]


def lstm_cell(
    node: Node, given: str, recurrent: Callable[[str], str], states: list[str]
) -> list[str]:
    entry, output, forget, new = gates(node, f"{given} + {recurrent(states[0])}", 4)
    cell = node.let(f"{forget}.sigmoid() * {states[1]} + {entry}.sigmoid() * {new}.tanh()")
    return [node.let(f"{output}.sigmoid() * {cell}.tanh()"), cell]


def gru_cell(
    node: Node, given: str, recurrent: Callable[[str], str], states: list[str]
) -> list[str]:
    ours, theirs = gates(node, given, 3), gates(node, recurrent(states[0]), 3)
    update, reset = (node.let(f"({ours[at]} + {theirs[at]}).sigmoid()") for at in (0, 1))
    if node.get("linear_before_reset"):
        past = f"{reset} * {theirs[2]}"
    else:
        past = gates(node, recurrent(f"{reset} * {states[0]}"), 3)[2]
    return [node.let(f"(1 - {update}) * ({ours[2]} + {past}).tanh() + {update} * {states[0]}")]


CELLS: dict[str, Cell] = {"RNN": rnn_cell, "LSTM": lstm_cell, "GRU": gru_cell}


def sequence_length(node: Node, directions: int) -> int:
    is_usual = node.get("activations") in (None, USUAL_ACTIVATIONS[node.op] * directions)
    has_extras = node.has(7) or any(map(node.get, ("clip", "layout", "input_forget")))
    node.require(is_usual and not has_extras, "other activations, peepholes, clip or layout")
    lengths = {len(each) for each in node.graph.samples(node.proto.input[0])}
    lengths |= set(node.fixed("sequence_lens", 4, ()))
    node.require(len(lengths) == 1, "sequences of several lengths")
    return lengths.pop()


def run_direction(node: Node, at: int, steps: range) -> list[str]:
    """All of its outputs, and its last states."""
    biases = gates(node, f"{node[3]}[{at}]", 2) if node.has(3) else ["None", "None"]
    given = node.let(f"F.linear({node[0]}, {node[1]}[{at}], {biases[0]})")
    zeros = f"{node[0]}.new_zeros({node[0]}.shape[1], {node.sample(2).shape[-1]})"
    places = (5, 6) if node.op == "LSTM" else (5,)
    states = [node.let(f"{node[place]}[{at}]" if node.has(place) else zeros) for place in places]
    outputs = {}
    for step in steps:
        states = CELLS[node.op](
            node,
            f"{given}[{step}]",
            lambda h: f"F.linear({h}, {node[2]}[{at}], {biases[1]})",
            states,
        )
        outputs[step] = states[0]
    return [f"torch.stack({listed(outputs[step] for step in sorted(steps))})", *states]


def unrolled(node: Node) -> list[str]:
    signs = {"forward": [1], "reverse": [-1], "bidirectional": [1, -1]}[
        node.get("direction", "forward")
    ]
    steps = range(sequence_length(node, len(signs)))
    results = [run_direction(node, at, steps[::sign]) for at, sign in enumerate(signs)]
    by_output = enumerate(zip(*results, strict=True))
    return [f"torch.stack({listed(each)}, {int(place == 0)})" for place, each in by_output]


RULES: dict[str, Rule] = dict.fromkeys(CELLS, unrolled)
