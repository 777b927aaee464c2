import re
import unittest
from unittest import mock

from edgewise_workers.hooks import LISTENER, fell_back, keep, phase
from edgewise_workers.runtime.blame import Blame
from edgewise_workers.runtime.limits import Attempt, Limit
from samples import failure_of, own_target, raising

LACKS = Limit(r"KeyError: '(\w+)'", ("lower",), lambda match, attempt: match[1] in attempt.model())


def verdict_of(
    error: Exception, cause: Exception | None = None, at: str = "lower", limit: Limit = LACKS
) -> str:
    def fail() -> None:
        with Blame("compile", limits=[limit], attempt=Attempt(["Sin"])):
            phase(at)
            raise error from cause

    return failure_of(fail).verdict


class Limits(unittest.TestCase):
    def test_the_model_must_have_what_the_message_names(self) -> None:
        self.assertEqual(verdict_of(KeyError("Sin")), "unsupported")
        self.assertEqual(verdict_of(KeyError("Cos")), "error")

    def test_the_phase_must_be_the_one_that_checks_the_limit(self) -> None:
        self.assertEqual(verdict_of(KeyError("Sin"), at="link"), "error")

    def test_only_the_root_cause_counts(self) -> None:
        self.assertEqual(verdict_of(OSError("failed"), KeyError("Sin")), "unsupported")
        self.assertEqual(verdict_of(KeyError("Sin"), OSError("failed")), "error")

    def test_the_words_within_a_log_do_not_count(self) -> None:
        self.assertEqual(verdict_of(OSError("failed\nKeyError: 'Sin'")), "error")

    def test_evidence_that_fails_excuses_nothing(self) -> None:
        broken = Limit(LACKS.pattern, (), raising(ValueError()))
        self.assertEqual(verdict_of(KeyError("Sin"), limit=broken), "error")

    def test_the_search_for_evidence_tells_edgewise_nothing(self) -> None:
        def noisy(*_: re.Match[str] | Attempt) -> bool:
            phase("elsewhere")
            keep("a.txt", str)
            fell_back("a probe did")
            return True

        send = mock.Mock()
        with mock.patch.multiple(LISTENER, send=send, wants_texts=True, phase="", fallback=""):
            verdict = verdict_of(KeyError("Sin"), limit=Limit("Key", (), noisy))
            self.assertEqual((LISTENER.phase, LISTENER.fallback), ("lower", ""))
        self.assertEqual(verdict, "unsupported")
        self.assertEqual([call.kwargs["name"] for call in send.mock_calls], ["compile", "lower"])

    def test_a_name_in_a_file_of_the_user_is_no_list_of_limits(self) -> None:
        target = own_target("onnx", compile=raising(KeyError("Sin")), LIMITS={"threads": 4})
        self.assertEqual(failure_of(lambda: target.compile(0)).verdict, "error")


class Fallbacks(unittest.TestCase):
    @mock.patch.object(LISTENER, "fallback", "")
    def test_the_first_reason_holds_and_none_is_no_reason(self) -> None:
        fell_back(None)
        self.assertFalse(LISTENER.fallback)
        fell_back("first")
        fell_back("second")
        self.assertEqual(LISTENER.fallback, "first")

    @mock.patch.object(LISTENER, "fallback", "")
    def test_an_empty_reason_still_counts(self) -> None:
        fell_back("")
        self.assertTrue(LISTENER.fallback)
