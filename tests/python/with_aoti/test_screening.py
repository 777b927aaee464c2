import os
import unittest
from dataclasses import replace
from pathlib import Path
from unittest import mock

from edgewise_workers import hooks
from edgewise_workers.runtime.protocol import Argument, Case, Input
from edgewise_workers.runtime.workspace import Workspace
from samples import SOURCES, failure_of, floats, torch_case

# Before PyTorch is imported, so that it finds the precompiled headers of `aoti`.
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
WORKSPACE = Workspace(str(CACHE / "edgewise/work/aoti"))


def times_constant(*values: float) -> Case:
    source = "import torch\n\ndef program(x0, x1):\n    return x0 * x1\n"
    run = [Argument(floats(*[2] * len(values)), None), Argument(floats(*values), None)]
    inputs = [Input("x0", [len(values)], False), Input("x1", [len(values)], True)]
    return replace(torch_case("", 1), source=source, inputs=inputs, runs=[run])


class Screening(unittest.TestCase):
    def test_the_cases_of_a_pack_are_built_together_and_fail_apart(self) -> None:
        from edgewise_workers.compilers import aoti_batch, aoti_build
        from edgewise_workers.frontends import host_export
        from edgewise_workers.loading import built_in

        target = built_in("target_aoti", SOURCES, {})
        target.start()
        cases = [
            times_constant(1, 2),
            torch_case("return x0 + 77", 1, [1]),
            times_constant(3, 4),
            torch_case("return -x0", "n", [1, 2], [1], [1, 2, 3]),
            torch_case("return x0[x0.long()]", 2, [1, 0], [5, 0]),
            torch_case(
                "return torch.special.airy_ai(x0) * 0 + torch.linalg.cross(x0, x0)", 3, [1] * 3
            ),
        ]
        rearranged = aoti_batch.rearranged

        def spoil(name: str, wrapper: str, kernels: str) -> object:
            return rearranged(name, wrapper, kernels.replace("77.0", "undeclared"))

        with (
            hooks.muted(),
            mock.patch.object(aoti_batch, "rearranged", spoil),
            mock.patch.object(aoti_build, "link", wraps=aoti_build.link) as link,
        ):
            runners = host_export.screen(target, dict(enumerate(cases)))
            efforts = hooks.LISTENER.efforts.values()
        self.assertEqual(link.call_count, 1)
        self.assertEqual([(x.compiles, x.screened) for x in efforts], [(1, True)] * len(cases))
        self.assertRegex(str(failure_of(lambda: runners[1](0))), "^CppCompileError: .undeclared")
        self.assertIn("index out of bounds", str(failure_of(lambda: runners[4](1))))
        wanted = {(0, 0): [2, 4], (2, 0): [6, 8], (3, 1): [-1], (3, 2): [-1, -2, -3]}
        for (slot, run), values in {**wanted, (4, 0): [0, 1], (5, 0): [0, 0, 0]}.items():
            self.assertEqual(runners[slot](run)[0].outputs, [floats(*values)])
