"""What a target offers a campaign to search: its rewrites, and the settings worth varying."""

from __future__ import annotations

from .target import RefusalError, Target, choose_options

NEEDS = ("", "large", "constants")


def rewrites_of(target: Target) -> list[dict[str, str]]:
    """From `rewrites()`: by kind, the names; or for each name, why no case can wake it, if so."""
    return [
        {"name": f"{kind} {name}", "out_of_scope": names[name] if isinstance(names, dict) else ""}
        for kind, names in target.setting("list_rewrites", dict)().items()
        for name in sorted(names)
    ]


def choices_of(target: Target) -> list[dict[str, object]]:
    """From `VARIED_OPTIONS`: an option, a value, a percentage, and perhaps one of NEEDS."""
    choices: list[dict[str, object]] = []
    for entry in target.setting("VARIED_OPTIONS", ()):
        if not isinstance(entry, (tuple, list)) or len(entry) not in (3, 4):
            raise RefusalError(f"VARIED_OPTIONS lists (option, value, percent); not {entry!r}")
        key, value, percent, needs = (*entry, "")[:4]
        if not isinstance(value, str) or percent not in range(1, 101) or needs not in NEEDS:
            raise RefusalError(
                f"in VARIED_OPTIONS, {entry!r} needs a string as its value, a percentage from 1 to "
                f"100, and after that nothing, {NEEDS[1]!r} or {NEEDS[2]!r}"
            )
        choose_options(target.setting("OPTIONS", {}), {key: value})
        if key not in target.given:
            choices.append({"key": key, "value": value, "percent": int(percent), "needs": needs})
    return choices
