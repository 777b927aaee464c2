"""The pytest plug-in of an installed edgewise, held against `edgewise gate`."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import edgewise
import pytest

FAULT = "mask-as-index"
PLANTED = ["--edgewise-backend=cpu", f"--edgewise-inject={FAULT}"]
LISTED = [*PLANTED, "--edgewise-known=a.known"]
# It logs each start, passes Abs, and refuses the rest.
OWN_COMPILER = """
TAKES, UNSUPPORTED = "onnx", ["^NotImplementedError: no kernel"]
def start(): print("start", file=open("starts", "a"), flush=True)
def compile(model):
    if any(node.op_type == "Neg" for node in model.graph.node):
        raise NotImplementedError("no kernel")
def run(compiled, inputs): return [abs(*inputs.values())]
"""


def write_case(name, statement):
    run = {"inputs": {"x": {"shape": [2], "data": [0, -2]}}}
    case = {"edgewise": 1, "inputs": ["x: int64[2]"], "program": [statement], "runs": [run]}
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(json.dumps(case))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """One case passes with the fault; the other fails, and a.known lists it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    Path("pytest.ini").touch()
    write_case("cases/abs.json", "return x.abs()")
    shutil.copy(edgewise.corpus() / "founding/mask-read.json", "cases/mask.json")
    assert edgewise.gate("cases", inject=FAULT, known="a.known", update_known=True)


def outcomes(exit_code, *arguments):
    """What became of each test, in order, and all that pytest printed."""
    command = [sys.executable, "-m", "pytest", "-rA", "--junit-xml=out.xml", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == exit_code, done.stdout + done.stderr
    tests = sorted(
        ElementTree.parse("out.xml").iter("testcase"), key=lambda each: each.get("classname")
    )
    words = [
        child.get("type", child.tag) if len(test) else "passed"
        for test in tests
        for child in list(test) or [test]
    ]
    return " ".join(words).replace("pytest.", ""), done.stdout + done.stderr


def test_cases_are_collected_only_on_request():
    assert outcomes(pytest.ExitCode.NO_TESTS_COLLECTED, "cases")[0] == ""


def test_each_case_and_backend_is_a_test():
    shutil.copy(edgewise.corpus() / "conformance/abs.plain.json.gz", "cases")
    words, text = outcomes(
        0, "cases", "--edgewise-backend", "cpu", "--edgewise-backend", "reference"
    )
    assert words.split() == ["passed"] * 6
    assert "cases/abs.plain.json.gz::reference" in text


@pytest.mark.parametrize("workers", ["0", "2"])
def test_only_what_is_listed_is_xfail(workers):
    assert outcomes(0, "cases", *LISTED, "-n", workers)[0] == "passed xfail"
    assert outcomes(1, "cases", *PLANTED, "-n", workers)[0] == "passed failure"


def test_an_entry_that_no_longer_holds_fails():
    words, text = outcomes(1, "cases", "--edgewise-backend=cpu", "--edgewise-known=a.known")
    assert (words, "fixed: pass" in text) == ("passed failure", True)
    Path("a.known").write_text("cpu timeout cases/mask.json\n")
    words, text = outcomes(1, "cases", *LISTED)
    assert (words, "changed: " in text) == ("passed failure", True)


@pytest.mark.parametrize("workers", ["0", "2"])
def test_an_entry_whose_case_is_gone_is_an_error(workers):
    Path("cases/mask.json").unlink()
    words, text = outcomes(1, "cases", *LISTED, "-n", workers)
    assert (words, "mask.json: gone" in text) == ("error", True)


def test_a_folder_that_is_selected_whole_is_searched_for_what_is_gone():
    Path("cases/mask.json").unlink()
    write_case(".hidden/other.json", "return x")
    assert "mask.json: gone" in outcomes(1, *LISTED)[1]


def test_known_issues_need_a_case_that_passes():
    assert outcomes(0, "cases", *LISTED, "-k", "mask")[0] == "xfail"
    Path("cases/abs.json").unlink()
    words, text = outcomes(1, "cases", *LISTED)
    assert (words, "no-pass" in text) == ("xfail error", True)


def test_a_deselected_case_is_not_judged():
    assert outcomes(0, "cases", *PLANTED, "-k", "abs")[0] == "passed"
    assert outcomes(0, "cases", *PLANTED, "--ignore=cases/mask.json")[0] == "passed"
    assert outcomes(1, "cases/mask.json::cpu", *PLANTED)[0].startswith("failure")


def test_what_cannot_be_judged_fails():
    write_case("cases/build/undefined.json", "return x // x")
    Path("cases/torn.json").write_text("{")
    words, text = outcomes(1, "cases", "--edgewise-backend=cpu")
    assert words == "passed failure passed failure"
    assert "torn.json" in text


def test_a_dead_link_is_an_error():
    Path("cases/more").symlink_to("nowhere")
    assert "cannot follow the link" in outcomes(1, "cases", "--edgewise-backend=cpu")[1]


def test_a_named_folder_that_has_lost_its_cases_is_an_error():
    Path("more").mkdir()
    assert "more: no cases" in outcomes(1, "cases", "more", "--edgewise-backend=cpu")[1]


def test_a_gate_that_stops_short_fails_every_test():
    words, text = outcomes(1, "cases", "--edgewise-backend=tvm")
    assert (words, "edgewise setup tvm" in text) == ("failure failure", True)
    Path("a.known").write_text("nonsense\n")
    assert outcomes(1, "cases", *LISTED)[0] == "failure failure"


@pytest.mark.parametrize(("workers", "exit_code"), [("0", 2), ("2", 1)])
def test_a_run_without_cases_is_refused(workers, exit_code):
    Path("tests").mkdir()
    Path("tests/test_other.py").write_text("def test_other(): pass")
    assert "no cases" in outcomes(exit_code, "tests", "--edgewise-backend=cpu", "-n", workers)[1]


@pytest.mark.parametrize("workers", ["0", "2"])
def test_a_backend_starts_once_and_unsupported_fails(workers):
    Path("mine.py").write_text(OWN_COMPILER)
    for name in "abc":
        write_case(f"own/{name}.json", "return x.abs()")
    write_case("own/neg.json", "return x.neg()")
    words, text = outcomes(1, "own", "--edgewise-backend=./mine.py", "-n", workers)
    assert (words, "unsupported" in text) == ("passed passed passed failure", True)
    assert Path("starts").read_text() == "start\n"
