"""Line breaks: a script is laid out as loosely as it can be within its number of lines."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

MOST_LINES = 30
WIDTH = 100
INDENT = "    "
STRING_OR_CHARACTER = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|#.*|.""")
OPERATOR = re.compile(r" (?:[-+*/@%&|^]|//) ")


@dataclass(frozen=True)
class Style:
    gap: int = 2  # blank lines round a definition
    has_paragraphs: bool = True
    columns: int = 1  # of the nodes of an ONNX model
    longest_data: int = sys.maxsize  # in lines; a tensor that needs more stays on one
    fills_lines: bool = False  # or else a line rather ends where a bracket does
    joins_inputs: bool = False  # those of a run are then assigned in one statement
    attaches_model: bool = False  # an ONNX model is then read from a file beside the script


STYLES = (
    Style(),
    *(Style(1, spaced, columns) for columns in (1, 2, 3) for spaced in (True, False)),
    *(Style(0, False, columns) for columns in (1, 2, 3, 4)),
    *(Style(gap, False, 3, fills_lines=True, joins_inputs=True) for gap in (1, 0)),
    Style(attaches_model=True),
    Style(1, False, attaches_model=True),
    *(Style(gap, False, 1 + 2 * (not gap), data) for data in (8, 1) for gap in (1, 0)),
    Style(1, False, longest_data=1, joins_inputs=True, attaches_model=True),
)
# For a script that is too long in any of them.
LONG_STYLE = Style(longest_data=40)


def breaks(line: str) -> Iterator[tuple[int, int]]:
    """The spaces that may become line breaks, each with the number of brackets round it."""
    depth = 0
    for token in STRING_OR_CHARACTER.finditer(line):
        at = token.start()
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if token[0] == " " and at and (line[at - 1] == "," or OPERATOR.match(line, at)):
            yield at, depth


def bracketed(line: str) -> str:
    """Python continues a line only within brackets."""
    head = re.match(r" *(return |[\w., ]+ = )", line)
    if head and any(depth == 0 and at > head.end() for at, depth in breaks(line)):
        return f"{head[0]}({line[head.end() :]})"
    return line


def filled(line: str, places: Sequence[tuple[int, int]], margin: str) -> list[str]:
    """Breaks late in each line, and there in as few brackets as it can."""
    lines, start, prefix, near = [], 0, "", list[tuple[int, int]]()
    for at, depth in (*places, (len(line), 0)):
        while near and len(prefix) + at - start > WIDTH:
            late = [each for each in near if each[0] - start > WIDTH // 2] or near
            end = max(late, key=lambda each: (-each[1], each[0]))[0]
            lines.append(prefix + line[start:end])
            start, prefix, near = end + 1, margin, [each for each in near if each[0] > end]
        near.append((at, depth))
    return [*lines, prefix + line[start:]]


def wrapped(line: str, style: Style) -> list[str]:
    if len(line) <= WIDTH:
        return [line]
    whole, margin = bracketed(line), " " * (len(line) - len(line.lstrip())) + INDENT
    places = [(at, 1 if style.fills_lines else depth) for at, depth in breaks(whole) if depth]
    lines = filled(whole, places, margin)
    is_data = bool(re.search(r"\b(torch\.tensor|np\.array)\(", line))
    return [line] if is_data and len(lines) > style.longest_data else lines


def assignment_lines(values: Mapping[str, str], style: Style) -> list[str]:
    lines = [part for name, text in values.items() for part in wrapped(f"{name} = {text}", style)]
    if not style.joins_inputs or not values:
        return lines
    return min(
        lines, wrapped(f"{', '.join(values)} = {', '.join(values.values())}", style), key=len
    )
