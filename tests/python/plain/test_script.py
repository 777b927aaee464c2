import ast
import math
import struct
import unittest
from types import SimpleNamespace

from edgewise_workers.reproducer.excerpt import excerpt
from edgewise_workers.reproducer.script import Script, keywords, values_of, wanted_literal
from edgewise_workers.reproducer.script_check import check
from edgewise_workers.runtime.protocol import Array, Wanted, WantedRun
from samples import SOURCES, floats, own_target

TARGET = '''"""A compiler."""
import os
import re
from edgewise_workers.hooks import keep, observed, phase
TAKES = "onnx"
FACTOR = 2
def gist(text): return re.sub("a", "", text)
def helper(x: int) -> int: return x * FACTOR
def compile(model):
    phase("lower")
def run(compiled, inputs):
    keep("a", lambda: "")
    with observed(gist, "a"):
        return helper(inputs)
'''


def copied(module: str) -> str:
    sources = {**SOURCES, "mine": TARGET}
    return "\n".join(map(ast.unparse, excerpt(sources, module, ("compile", "run"))))


class Excerpts(unittest.TestCase):
    def test_only_what_is_needed_is_copied(self) -> None:
        scope: dict[str, object] = {}
        exec(copied("mine"), scope)
        names = scope.keys() - {"__builtins__"}
        self.assertEqual(names, {"os", "FACTOR", "helper", "compile", "run"})
        self.assertEqual(eval("compile(0), run(0, 4)", scope), (None, 8))

    def test_nothing_of_edgewise_is_left_in_a_built_in_target(self) -> None:
        targets = [name for name, text in SOURCES.items() if "\nTAKES = " in text]
        self.assertGreater(len(targets), 10)
        for name in targets:
            self.assertNotRegex(copied(name), r"(?m)edgewise|^from \.|\b(phase|keep|observed?)\(")


class Literals(unittest.TestCase):
    def test_bfloat16_is_the_top_of_a_float(self) -> None:
        self.assertEqual(values_of(Array("bfloat16", (1,), struct.pack("H", 0xC020))), [-2.5])

    def test_bounds_replace_only_inexact_values(self) -> None:
        wanted = Wanted(floats(1, 2, 3), struct.pack("9d", 1, 1, 0, 1.5, 2.5, 0, 3, 3, 1))
        self.assertEqual(
            wanted_literal(wanted), "'float32', [3], [1.0, (1.5, 2.5), (3.0, 3.0, nan)]"
        )

    def test_any_option_can_be_passed(self) -> None:
        options = {"level": "it's", "up-to": "export"}
        self.assertEqual(eval(f"dict({{}}{keywords(options)})"), options)


def vector(*values: float) -> SimpleNamespace:
    flat = SimpleNamespace(tolist=lambda: list(values))
    return SimpleNamespace(dtype="float32", shape=(len(values),), reshape=lambda _: flat)


class Checks(unittest.TestCase):
    def test_a_value_must_be_within_its_bound(self) -> None:
        check(vector(1, 2, math.nan, math.nan), "float32", [4], [1, (1, 2), math.nan, (0, 1, 0)])
        for value, wanted in ((3, (1, 2)), (math.nan, (1, 2)), (math.nan, 1), (1, math.nan)):
            with self.assertRaises(AssertionError):
                check(vector(value), "float32", [1], [wanted])

    def test_the_dtype_and_shape_must_match(self) -> None:
        for dtype, shape in (("float64", [1]), ("float32", [1, 1])):
            with self.assertRaises(AssertionError):
                check(vector(1), dtype, shape, [1])

    def test_a_script_fails_while_the_result_is_wrong(self) -> None:
        target = own_target("onnx")
        target.source = TARGET
        script = Script(SOURCES, target, [WantedRun([Wanted(floats(8), b"")], [])], 0)
        script.lines.append("outputs = [vector(run(compile(0), given))]")
        script.check_run(0, {})
        exec(script.text(), {"vector": vector, "given": 4, "print": len})
        with self.assertRaisesRegex(AssertionError, r"expected \[8.0\], got \[10\]"):
            exec(script.text(), {"vector": vector, "given": 5})
