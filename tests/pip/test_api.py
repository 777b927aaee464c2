"""The Python API of an installed edgewise."""

import shutil
from pathlib import Path

import edgewise
import pytest

FOUNDING = edgewise.corpus() / "founding"
MASK = FOUNDING / "mask-read.json"


def test_the_package_says_that_it_is_typed():
    assert (Path(edgewise.__file__).parent / "py.typed").exists()


def test_a_divergence_is_a_value():
    sound, planted = edgewise.replay(MASK, backend=["reference", "cpu"], inject="mask-as-index")
    assert (sound.backend, sound.verdict, sound.case) == ("reference", "pass", str(MASK))
    assert planted.verdict != "pass"
    assert planted.message


def test_a_failed_gate_is_false(tmp_path):
    known = tmp_path / "a.known"
    decision = edgewise.gate(FOUNDING, inject="mask-as-index")
    assert not decision
    assert {failure.standing for failure in decision.failures} == {"new"}
    assert edgewise.gate(FOUNDING, inject="mask-as-index", known=known, update_known=True)
    results = edgewise.gate(FOUNDING, inject="mask-as-index", known=known).results
    assert all(each.known.verdict == each.verdict for each in results if each.verdict != "pass")


def test_a_campaign_gives_findings_that_reduce(tmp_path):
    assert edgewise.fuzz(tmp_path / "sound", cases=20, seed=0, jobs=1).cases == 20
    campaign = edgewise.fuzz(
        tmp_path / "planted", cases=5000, seed=0, jobs=1, inject="mask-as-index", stop_at_first=True
    )
    assert not campaign
    [finding] = campaign.findings
    small = edgewise.reduce(finding.case, tmp_path / "small.json", inject="mask-as-index")
    assert small.verdict == finding.verdict
    assert Path(small.case).exists()


def test_a_path_is_never_a_flag(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(MASK, "--corpus")
    assert [result.case for result in edgewise.replay("--corpus")] == ["--corpus"]


def test_backends_say_where_they_run():
    by_name = {backend.name: backend for backend in edgewise.backends()}
    assert by_name["onnxruntime"].environment == "own"
    assert "edgewise setup tvm" in by_name["tvm"].reason


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: edgewise.replay(MASK, backend="cpuu"), "did you mean 'cpu'"),
        (lambda: edgewise.replay(MASK, "absent.json"), "absent.json"),
        (lambda: edgewise.replay(MASK, injekt="x"), "did you mean '--inject'"),
        (lambda: edgewise.gate(), "no cases"),
        (lambda: edgewise.gate(MASK, backend="tvm"), "edgewise setup tvm"),
    ],
)
def test_trouble_raises_with_its_cause(call, words):
    with pytest.raises(edgewise.EdgewiseError, match=words):
        call()


def test_arguments_that_would_mislead_are_refused(tmp_path):
    with pytest.raises(ValueError, match="never return"):
        edgewise.fuzz(tmp_path)
    with pytest.raises(ValueError, match="backend is empty"):
        edgewise.gate(MASK, backend=[])
