"""The text of an ONNX model, as edgewise writes it, laid out for a script."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .layout import INDENT, WIDTH, Style, breaks, filled

MODEL_FILE = "model.onnx"
GUTTER = 3


def fill(line: str) -> list[str]:
    return filled(line, list(breaks(line)), INDENT + " ") if len(line) > WIDTH else [line]


def initializer_lines(items: Sequence[str], style: Style) -> list[str]:
    """Small ones share a line, and large ones have no decimal point where they need none."""
    lines: list[str] = []
    for item in items:
        short = re.sub(r"(?<=\d)(?<!-0)\.0(?=[,}])", "", item) if item.count(",") > 9 else item
        if lines and len(lines[-1]) + len(short.strip()) + len(" {") < WIDTH:
            lines[-1] += f" {short.strip()}"
        else:
            own = fill(short)
            lines += [short] if len(own) > style.longest_data else own
    return lines


def node_lines(nodes: Sequence[str], columns: int) -> list[str]:
    """Row by row. A long node takes more than one column."""
    width = (WIDTH - len(INDENT)) // columns
    rows: list[str] = []
    for node in (each.strip() for each in nodes):
        start = -(-(len(rows[-1]) + GUTTER) // width) * width if rows else WIDTH
        if start + len(node) <= width * columns:
            rows[-1] = rows[-1].ljust(start) + node
        else:
            rows.append(node)
    return [line for row in rows for line in fill(INDENT + row)]


def model_lines(source: str, style: Style) -> list[str]:
    """A statement that makes `model`."""
    if style.attaches_model or '"location"' in source:  # the latter has its weights elsewhere
        return [f'model = onnx.load(pathlib.Path(__file__).with_name("{MODEL_FILE}"))  # attached']
    header, signature, *rest = source.strip().splitlines()
    opening = rest.index("{")
    head = [*fill(signature), *initializer_lines(rest[:opening], style)]
    nodes = node_lines(rest[opening + 1 : -1], style.columns)
    head[-1] += " {"
    return ['model = onnx.parser.parse_model("""', header, *head, *nodes, '}""")']
