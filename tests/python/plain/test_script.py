import ast
import math
import random
import struct
import unittest

from edgewise_workers.reproducer.calls import keywords
from edgewise_workers.reproducer.layout import WIDTH, Style, assignment_lines, wrapped
from edgewise_workers.reproducer.literals import literal, number_text, rounded, values_of
from edgewise_workers.reproducer.script import Failure
from edgewise_workers.reproducer.tolerance import Element, Tolerance, choose_tolerance
from edgewise_workers.reproducer.trial import shows, tidy
from edgewise_workers.runtime.protocol import Array
from samples import floats

DEFAULT = Tolerance(1.3e-6, 1e-5)


class Literals(unittest.TestCase):
    def test_bfloat16_is_the_top_of_a_float(self) -> None:
        self.assertEqual(values_of(Array("bfloat16", (1,), struct.pack("H", 0xC020))), [-2.5])

    def test_every_short_float_comes_back_as_it_was(self) -> None:
        for dtype in ("float16", "bfloat16"):
            for bits in range(0, 1 << 16, 37):
                [value] = values_of(Array(dtype, (1,), struct.pack("H", bits)))
                if math.isfinite(value):
                    self.assertEqual(rounded(float(number_text(value, dtype, "np")), dtype), value)

    def test_signs_and_special_values_are_kept(self) -> None:
        self.assertEqual(
            literal(floats(0.1, -0.0, -math.inf, math.nan), "torch"),
            "torch.tensor([0.1, -0.0, -torch.inf, torch.nan])",
        )
        self.assertEqual(literal(floats(*[-0.0] * 9), "torch"), "torch.full((9,), -0.0)")
        self.assertEqual(literal(floats(*[0] * 9), "np"), "np.zeros((9,), dtype=np.float32)")

    def test_any_option_can_be_passed(self) -> None:
        options = {"level": "it's", "up-to": "export"}
        self.assertEqual(eval(f"dict({{}}{keywords(options)})"), options)


class Tolerances(unittest.TestCase):
    def test_the_default_stays_where_it_will_do(self) -> None:
        self.assertEqual(choose_tolerance([Element(1, 1, 1, False, 2)], DEFAULT), DEFAULT)

    def test_a_slight_error_gets_a_tighter_one(self) -> None:
        self.assertEqual(choose_tolerance([Element(1e-9, 1e-9, 1e-9, False, 0)], DEFAULT).atol, 0)

    def test_none_is_chosen_that_would_let_the_error_pass(self) -> None:
        elements = [Element(0, -1, 1, False), Element(0, 0, 0, False, 0.5)]
        self.assertIsNone(choose_tolerance(elements, DEFAULT))

    def test_none_is_chosen_where_nan_and_a_number_are_both_right(self) -> None:
        for expected in (1, math.nan):
            self.assertIsNone(choose_tolerance([Element(expected, 1, 1, True)], DEFAULT))

    def test_every_right_value_passes_and_the_wrong_one_does_not(self) -> None:
        draw, chosen = random.Random(0), 0
        for _ in range(500):
            values = [draw.choice((0, 1, -1)) * 10 ** draw.uniform(-9, 9) for _ in range(3)]
            spans = [(x, (abs(x) or 1) * 10 ** draw.uniform(-9, 0)) for x in values]
            wrong = spans[0][0] + spans[0][1] * 10 ** draw.uniform(0.1, 6)
            elements = [
                Element(x, x - span, x + span, False, None if at else wrong)
                for at, (x, span) in enumerate(spans)
            ]
            if tolerance := choose_tolerance(elements, DEFAULT):
                chosen += 1
                self.assertTrue(all(x.reach <= tolerance.at(x.expected) for x in elements))
                self.assertGreater(abs(wrong - values[0]), tolerance.at(values[0]))
        self.assertGreater(chosen, 100)


class Layout(unittest.TestCase):
    def assert_same_code(self, lines: list[str], original: str) -> None:
        self.assertEqual(ast.dump(ast.parse("\n".join(lines))), ast.dump(ast.parse(original)))
        self.assertLessEqual(max(map(len, lines)), WIDTH)

    def test_a_long_line_keeps_its_meaning(self) -> None:
        terms = ['f(x, "a, (b")'] * 30
        for line in (f"t = {' * '.join(terms)}", f"return {', '.join(terms)}", f"g({terms})"):
            self.assert_same_code(wrapped(line, Style()), line)

    def test_inputs_may_share_a_statement(self) -> None:
        values = {f"x{at}": "np.zeros((0, 3), dtype=np.float32)" for at in range(4)}
        lines = assignment_lines(values, Style(joins_inputs=True))
        self.assertEqual(len(lines), 2)
        self.assert_same_code(lines, f"{', '.join(values)} = {', '.join(values.values())}")


class Trials(unittest.TestCase):
    def test_a_script_must_fail_as_its_case_did(self) -> None:
        mistake = "Traceback\nNameError: x0"
        for verdict, status, log in (
            ("wrong-value", 1, "Traceback\nAssertionError: not close"),
            ("error", 1, "Traceback\nValueError: no"),
            ("crash", -11, ""),
            ("timeout", 1, "Timeout (0:00:02)!"),
        ):
            failure = Failure(verdict, "ValueError: no", None, 2)
            self.assertTrue(shows(failure, [], status, log))
            self.assertFalse(shows(failure, [], 1, mistake))
            self.assertFalse(shows(failure, [], 0, ""))

    def test_a_log_names_no_folder_of_the_user(self) -> None:
        log = 'File "/t/a/repro.py"\nFile "/srv/me/lib/site-packages/torch/x.py"'
        self.assertEqual(tidy(log, "/t/a"), 'File "repro.py"\nFile "site-packages/torch/x.py"')
