import sys
import tempfile
import unittest
from functools import partial
from pathlib import Path

from edgewise_workers.frontends.host import split_outputs
from edgewise_workers.loading import from_file
from edgewise_workers.runtime.target import RefusalError, choose_options
from samples import failure_of, own_target, raising


class Options(unittest.TestCase):
    def test_defaults_fill_in(self) -> None:
        declared = {"level": ("all", "basic"), "name": "x"}
        self.assertEqual(choose_options(declared, {"name": "y"}), {"level": "all", "name": "y"})

    def test_an_unknown_key_or_value_is_refused(self) -> None:
        with self.assertRaisesRegex(RefusalError, "no option 'lvl'; it takes: level"):
            choose_options({"level": "1"}, {"lvl": "2"})
        with self.assertRaisesRegex(RefusalError, "one of a, b; not 'c'"):
            choose_options({"level": ("a", "b")}, {"level": "c"})


class Files(unittest.TestCase):
    def test_a_file_does_not_shadow_the_package_that_it_is_named_after(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "colorsys.py")
            file.write_text("from colorsys import rgb_to_hsv as compile\nrun = max\nTAKES = 'onnx'")
            self.addCleanup(sys.path.remove, str(file.resolve().parent))
            self.assertEqual(from_file(str(file), {}).compile(0, 0, 0).program, (0, 0, 0))

    def test_an_incomplete_file_is_refused(self) -> None:
        with self.assertRaisesRegex(RefusalError, "must set TAKES"):
            own_target("triton")
        with self.assertRaisesRegex(RefusalError, "the function run"):
            own_target("onnx", run=None)
        with self.assertRaisesRegex(RefusalError, "list of patterns"):
            own_target("onnx", UNSUPPORTED="no kernel")

    def test_an_obstacle_is_a_refusal(self) -> None:
        with self.assertRaisesRegex(RefusalError, "no licence"):
            own_target("onnx", start=lambda: "no licence").start()


class Calls(unittest.TestCase):
    def test_outputs_come_as_a_list(self) -> None:
        target = own_target("onnx")
        self.assertEqual(target.run(target.compile(abs), [-1]), [1])
        self.assertEqual(target.run(target.compile(divmod), [7, 2]), [3, 1])
        self.assertEqual(
            failure_of(lambda: target.run(target.compile(lambda: None), [])).verdict, "error"
        )

    def test_the_lists_of_a_target_decide_the_verdict(self) -> None:
        lists = {"UNSUPPORTED": ["^NotImplementedError: no kernel"], "CRASHES": ["child died"]}
        for error, verdict in (
            (NotImplementedError("no kernel for Add"), "unsupported"),
            (ValueError("no kernel for Add"), "error"),
            (NotImplementedError("no kernel, and its child died"), "crash"),
        ):
            target = own_target("onnx", compile=raising(error), **lists)
            self.assertEqual(failure_of(partial(target.compile, 0)).verdict, verdict)

    def test_outputs_are_split_among_the_cases_of_a_pack(self) -> None:
        self.assertEqual(split_outputs("abcd", [1, 0, 3]), ["a", "", "bcd"])
        self.assertIn("3 outputs, not 2", str(failure_of(lambda: split_outputs("abc", [1, 1]))))
