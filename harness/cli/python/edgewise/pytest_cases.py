"""Case files as pytest's tests: docs/python.md."""

import fcntl
import json
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pytest

from .commands import flags
from .program import EdgewiseError, run
from .pytest_gate import Outcomes, identity, is_case, judge


class CaseTest(pytest.Item):
    def __init__(self, *, cases: "Cases", **node: Any) -> None:
        super().__init__(**node)
        self.cases = cases

    def runtest(self) -> None:
        unjudged = ("trouble", "the gate gave no result for this case")
        standing, text = self.cases.outcomes_of(self)["cases"].get(identity(self.path), unjudged)
        if standing == "known":
            pytest.xfail(text)
        if standing != "passed":
            pytest.fail(text, pytrace=False)

    def teardown(self) -> None:
        if others := self.cases.unreported.pop(self.name, None):
            pytest.fail(
                "\n".join([f"the gate on {self.name} also fails for:", *others]), pytrace=False
            )

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.name} on {self.name}"


class CaseFile(pytest.File):
    def __init__(self, *, cases: "Cases", **node: Any) -> None:
        super().__init__(**node)
        self.cases = cases

    def collect(self) -> Iterator[CaseTest]:
        for backend in self.cases.backends:
            yield CaseTest.from_parent(self, name=backend, cases=self.cases)


class Cases:
    """The first test of a backend runs the gate on all its tests, and the others look theirs up."""

    def __init__(self, config: pytest.Config, backends: list[str], options: dict[str, Any]) -> None:
        self.config, self.backends, self.options = config, backends, options
        self.start = config.invocation_params.dir
        self.collected: list[Path] = []
        self.outcomes: dict[str, Outcomes] = {}
        self.unreported: dict[str, list[str]] = {}
        own = tempfile.TemporaryDirectory(prefix="edgewise-pytest-")
        config.add_cleanup(own.cleanup)
        # The workers of xdist all use the folder of their controller.
        self.shared = Path(getattr(config, "workerinput", {}).get("edgewise", own.name))

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["edgewise"] = str(self.shared)

    def named_folders(self) -> list[Path]:
        return [path.resolve() for name in self.config.args if (path := self.start / name).is_dir()]

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        """Within a folder of cases, one named `build` or `.old` counts, as it does for the gate."""
        ignored = [self.start / name for name in self.config.getoption("ignore") or []]
        path = collection_path.resolve()
        is_hidden = path.is_dir() and any(map(path.match, self.config.getini("norecursedirs")))
        folders = set(self.named_folders()) - {self.start.resolve(), self.config.rootpath.resolve()}
        return (
            False
            if is_hidden and collection_path not in ignored and folders & set(path.parents)
            else None
        )

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> CaseFile | None:
        return (
            CaseFile.from_parent(parent, path=file_path, cases=self) if is_case(file_path) else None
        )

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        if isinstance(item, CaseTest):
            self.collected.append(item.path)

    def pytest_collection_modifyitems(self) -> None:
        if not self.collected and not self.config.getoption("lf", False):
            # As a report, since the workers of xdist cannot raise a usage error.
            cause = "there are no cases (*.json, *.json.gz)"
            report = pytest.CollectReport("--edgewise-backend", "failed", cause, [])
            self.config.hook.pytest_collectreport(report=report)

    def run_gate(self, test: CaseTest) -> Outcomes:
        def gate(operands: Sequence[Path]) -> Any:
            words = flags(backend=test.name, **self.options)
            return run("gate", *words, "--", *operands, cwd=self.start).document

        selected = [
            item.path
            for item in test.session.items
            if isinstance(item, CaseTest) and item.name == test.name
        ]
        try:
            return judge(
                gate, selected, sorted(set(self.collected) - set(selected)), self.named_folders()
            )
        except EdgewiseError as error:
            return {
                "cases": {identity(path): ("trouble", str(error)) for path in selected},
                "others": [],
            }

    def outcomes_of(self, test: CaseTest) -> Outcomes:
        if test.name not in self.outcomes:
            self.outcomes[test.name] = self.read_or_run(test)
        return self.outcomes[test.name]

    def read_or_run(self, test: CaseTest) -> Outcomes:
        self.shared.mkdir(exist_ok=True)
        with (self.shared / f"{self.backends.index(test.name)}.json").open("a+") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            file.seek(0)
            outcomes: Outcomes
            if text := file.read():
                outcomes = json.loads(text)
            else:
                outcomes = self.run_gate(test)
                self.unreported[test.name] = outcomes["others"]
                file.write(json.dumps(outcomes))
            return outcomes
