"""Usage: run.py FOLDER [NAME]...

Runs the unit tests of a folder beside this file, or those whose names hold a NAME, and prints TAP.
The workers are imported from the source tree by the importer that edgewise itself uses.
"""

import os
import runpy
import sys
import unittest
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
WORKERS = HERE.parent.parent / "backends/external/workers"


def import_workers() -> None:
    files = {str(path.relative_to(WORKERS)): path.read_text() for path in WORKERS.rglob("*.py")}
    sys.meta_path.insert(0, runpy.run_path(str(WORKERS / "boot.py"))["Importer"](files))


def tests_in(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for each in suite:
        yield from tests_in(each) if isinstance(each, unittest.TestSuite) else [each]


def passes(number: int, test: unittest.TestCase) -> bool:
    """A test that is skipped has not passed."""
    result = unittest.TestResult()
    test.run(result)
    problems = [
        f"{part}\n{text}" for part, text in result.errors + result.failures + result.skipped
    ]
    print(f"{'not ok' if problems else 'ok'} {number} - {test.id()}", flush=True)
    for line in "\n".join(problems).splitlines():
        print(f"# {line}")
    return not problems


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sys.dont_write_bytecode = True
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import_workers()
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{name}*" for name in sys.argv[2:]] or None
    tests = list(tests_in(loader.discover(str(HERE / sys.argv[1]))))
    print(f"1..{len(tests)}")
    results = [passes(number, test) for number, test in enumerate(tests, 1)]
    sys.exit(not results or not all(results))


if __name__ == "__main__":
    main()
