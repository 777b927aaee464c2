"""One run of `edgewise gate`, cut into an outcome for each test. The gate alone decides."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypedDict

from .documents import Decision, Result, read_decision
from .program import EdgewiseError

# Enough to meet a pass, most times, without running all that was deselected.
FIRST_WITNESSES = 8

Gate = Callable[[Sequence[Path]], Any]


class Outcomes(TypedDict):
    cases: dict[str, tuple[str, str]]  # by `identity`: the standing, and what to say
    others: list[str]  # what fails the gate, and belongs to no test


def is_case(path: Path) -> bool:
    return path.name.lower().endswith((".json", ".json.gz"))


def identity(path: Path) -> str:
    """The gate searches a folder once, however many links lead to it."""
    return str(path.parent.resolve() / path.name)


def cases_under(folder: Path) -> Iterator[str]:
    seen = set()
    for parent, children, names in os.walk(folder, followlinks=True):
        if (real := Path(parent).resolve()) in seen:
            children.clear()
            continue
        seen.add(real)
        yield from (
            str(real / name) for name in names if is_case(real / name) and (real / name).is_file()
        )


def operands_for(selected: Sequence[Path], named: Sequence[Path]) -> list[Path]:
    """Only in a folder that it is given does the gate notice a dead link, or a missing case."""
    wanted = {identity(path): path for path in selected}
    parents = {parent for name in wanted for parent in Path(name).parents}
    whole = []
    for folder in sorted(
        {*named, *(each for each in parents if any(map(each.is_relative_to, named)))}
    ):
        within = set(cases_under(folder))
        is_for_cases = within or not any(folder.rglob("*.py"))
        if is_for_cases and within <= wanted.keys():
            whole.append(folder)
            wanted = {name: path for name, path in wanted.items() if name not in within}
    return [*whole, *wanted.values()]


def decide(gate: Gate, operands: Sequence[Path]) -> Decision:
    """Raises only if the gate stopped short; an unreadable case leaves the others judged."""
    try:
        return read_decision(gate(operands))
    except EdgewiseError as error:
        if not error.document or "error" in error.document:
            raise
        return read_decision(error.document)


def some_case_passes(gate: Gate, cases: Sequence[Path]) -> bool:
    return any(
        result.verdict == "pass"
        for part in (cases[:FIRST_WITNESSES], cases[FIRST_WITNESSES:])
        if part
        for result in decide(gate, part).results
    )


def joined(separator: str, *parts: str | None) -> str:
    return separator.join(filter(None, parts))


def describe(result: Result) -> str:
    if result.standing == "known" and result.known:
        return joined(" ", f"known {result.verdict}:", result.known.reason, result.known.link)
    return joined(": ", result.phase and f"in {result.phase}", result.message)


def judge(
    gate: Gate, selected: Sequence[Path], deselected: Sequence[Path], named: Sequence[Path]
) -> Outcomes:
    decision = decide(gate, operands_for(selected, named))
    cases: dict[str, tuple[str, str]] = {
        identity(Path(result.case)): (str(result.standing), describe(result))
        for result in decision.results
    }
    tests, others = set(map(identity, selected)), []
    for failure in decision.failures:
        headline = f"{failure.standing}: {failure.message}"
        if failure.case and (name := identity(Path(failure.case))) in tests:
            _, detail = cases.get(name, ("", ""))
            cases[name] = failure.standing, joined("\n", headline, detail)
        elif failure.standing != "no-pass" or not some_case_passes(gate, deselected):
            others.append(joined(": ", failure.case, headline))
    return {"cases": cases, "others": others}
