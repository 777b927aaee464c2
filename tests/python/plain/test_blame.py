import unittest
from unittest import mock

from edgewise_workers.localize.causes import cause_of
from edgewise_workers.runtime.blame import causes
from samples import failure_of, own_target, raising


def message_for(error: BaseException, cause: BaseException | None = None, **names: object) -> str:
    target = own_target("onnx", compile=raising(error, cause), **names)
    return str(failure_of(lambda: target.compile(0)))


class Messages(unittest.TestCase):
    def test_the_first_line_is_the_root_cause(self) -> None:
        self.assertEqual(message_for(OSError("outer"), KeyError(3)), "KeyError: 3")

    @mock.patch("tempfile.tempdir", "/elsewhere")
    def test_it_says_where_the_error_was_raised(self) -> None:
        self.assertEqual(
            message_for(ValueError("a\nb")), "ValueError: a (in samples.py: fail)\na\nb"
        )

    def test_a_gist_chooses_the_line(self) -> None:
        message = message_for(ValueError("noise\nwhy"), gist=lambda text: text.splitlines()[-1])
        self.assertEqual(message.splitlines()[0], "ValueError: why")

    def test_a_long_text_is_cut(self) -> None:
        headline, detail = message_for(ValueError("x" * 9000)).splitlines()
        self.assertLess(len(headline), 200)
        self.assertEqual(len(detail), 2000)

    def test_a_chain_that_loops_ends(self) -> None:
        outer, inner = OSError(), KeyError()
        outer.__cause__, inner.__cause__ = inner, outer
        self.assertEqual(causes(outer), [outer, inner])

    def test_an_interruption_is_not_blamed(self) -> None:
        with self.assertRaises(KeyboardInterrupt):
            own_target("onnx", compile=raising(KeyboardInterrupt())).compile(0)


class Causes(unittest.TestCase):
    def test_the_first_pattern_that_matches_names_the_cause(self) -> None:
        table = ((r"no (\w+) for", r"lacks \1"), ("no ", "lacks something"))
        self.assertEqual(cause_of("error", "Error: no kernel for add", table), "lacks kernel")
        self.assertEqual(cause_of("error", "Error: no way", table), "lacks something")
        self.assertIsNone(cause_of("error", "Error: bad\nno kernel for add", table))
        self.assertEqual(cause_of("wrong-value", "1 differs\nno sign for 0", table), "lacks sign")
