"""Long lists of rewrites, written as text."""

from __future__ import annotations

from collections.abc import Mapping


def by_reason(lists: Mapping[str, str]) -> dict[str, str]:
    """From the names under each reason to each name's reason, which is empty if it is in scope."""
    return {name: reason for reason, names in lists.items() for name in names.split()}
