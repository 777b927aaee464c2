import ast
import unittest

from edgewise_workers.reproducer.excerpt import excerpt
from samples import SOURCES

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
