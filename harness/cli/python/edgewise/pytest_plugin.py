"""What every run of pytest loads: the options. The rest is loaded only if a backend is named."""

from __future__ import annotations

import pytest

GATE_FLAGS = {
    "known": ("FILE", "xfail what this known-issues file lists"),
    "inject": ("FAULT", "plant a bug in the included compiler"),
    "timeout": ("T", "the limit of each phase"),
    "python": ("PATH", "run outside backends in this Python"),
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("edgewise")
    group.addoption(
        "--edgewise-backend",
        action="append",
        metavar="B",
        help="collect *.json and *.json.gz as cases, and run them on B; may be repeated",
    )
    for name, (value, text) in GATE_FLAGS.items():
        group.addoption(f"--edgewise-{name}", metavar=value, help=text)


def pytest_configure(config: pytest.Config) -> None:
    backends = config.getoption("edgewise_backend")
    options = {name: config.getoption(f"edgewise_{name}") for name in GATE_FLAGS}
    if backends:
        from .pytest_cases import Cases

        config.pluginmanager.register(Cases(config, list(dict.fromkeys(backends)), options))
    elif any(options.values()):
        raise pytest.UsageError("the --edgewise options need --edgewise-backend")
