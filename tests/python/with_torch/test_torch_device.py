"""The device `meta` stands in for a GPU: it too is not the CPU."""

import os
import re
import subprocess
import unittest
import warnings
from pathlib import Path
from unittest import mock

import torch
from edgewise_workers.frontends.tensors import from_argument
from edgewise_workers.frontends.torch_device import PLACEMENT, placed, use_device
from edgewise_workers.frontends.torch_model import make_model
from edgewise_workers.frontends.torch_script import body_lines, tensor_text
from edgewise_workers.loading import built_in
from edgewise_workers.reproducer.assertion import Assertion
from edgewise_workers.runtime.protocol import Argument, Array, Layout, Wanted
from samples import SOURCES, failure_of, floats, own_target, raising, torch_case

ROOT = Path(__file__).parents[3]
CORPUS = ROOT / "corpus"
MAKES_A_TENSOR = (
    "x0.cpu()",
    "x0.to('cpu')",
    "torch.FloatTensor([1.5]).cpu() + x0",
    "torch.Tensor(1).fill_(2)",
    "torch.arange(3)",
    "torch.zeros(3, device=None)",
    "torch.tensor(1.5)",
    "torch.asarray([1, 2])",
    "torch.ops.aten.scalar_tensor.default(2)",
    "torch.ops.prims.iota(1, start=1, step=2, dtype=torch.long, device='cpu', requires_grad=False)",
)


def on_meta():
    return mock.patch.object(PLACEMENT, "device", "meta")


def devices_of_results(path):
    """Empty for a case that needs values, which `meta` does not have."""
    command = [os.environ.get("EDGEWISE", ROOT / "build/edgewise"), "show", path, "--as", "torch"]
    source, scope = subprocess.check_output(command, text=True), {}
    exec(placed(source), scope)
    inputs = [
        torch.empty(
            [int(size) if size.isdigit() else 3 for size in re.findall(r"\w+", sizes)],
            dtype=getattr(torch, dtype),
            device="meta",
        )
        for dtype, sizes in re.findall(r"# \w+: (?:const )?(\w+)\[(.*?)\]", source)
    ]
    try:
        results = scope["program"](*inputs)
    except Exception as error:
        return {"cpu"} if re.search(r"\bdevice cpu\b|\bcpu and meta\b", str(error)) else set()
    return {x.device.type for x in (results if isinstance(results, (tuple, list)) else [results])}


class Placing(unittest.TestCase):
    def test_nothing_is_left_on_the_cpu(self):
        for expression in MAKES_A_TENSOR:
            case = torch_case(f"return {expression}", 1, [1])
            with self.subTest(expression), on_meta():
                [result] = make_model([case])(torch.ones(1, device="meta"))
                self.assertEqual(result.device.type, "meta")
                self.assertIn("'meta'", body_lines(case, (), False)[0])

    def test_no_operator_leaves_its_result_on_the_cpu(self):
        paths = [*CORPUS.glob("conformance/*.plain.json.gz"), *CORPUS.glob("language/*.json")]
        with on_meta(), warnings.catch_warnings(action="ignore"):
            devices = {path.name: devices_of_results(path) for path in paths}
        self.assertEqual([name for name, used in devices.items() if "cpu" in used], [])
        self.assertGreater(sum(map(bool, devices.values())), len(paths) // 2)

    def test_a_move_to_the_cpu_is_still_no_copy(self):
        with on_meta():
            given = torch.ones(1, device="meta")
            self.assertIs(make_model([torch_case("return x0.cpu()", 1, [1])])(given)[0], given)

    def test_inputs_are_there_in_the_worker_and_in_a_script(self):
        for layout in (None, Layout([1], 0, 2), Layout([2], 1, 5)):
            argument = Argument(floats(1, 2), layout)
            with self.subTest(layout), on_meta():
                self.assertTrue(from_argument(argument).is_meta)
                self.assertTrue(eval(tensor_text(argument)).is_meta)

    def test_a_script_expects_its_result_there(self):
        wanted = Wanted(Array("bool", (1,), b"\1"), b"")
        made = Assertion("torch", "actual", wanted, device="meta").lines()[0]
        self.assertTrue(eval(made.removeprefix("expected = ")).is_meta)


class Settings(unittest.TestCase):
    def test_the_shortcuts_of_the_libraries_are_off_and_no_mode_is_on(self):
        matmul = torch.backends.cuda.matmul
        torch.set_float32_matmul_precision("high")  # as TORCH_ALLOW_TF32_CUBLAS_OVERRIDE does
        with mock.patch("torch.cuda.is_available", return_value=True), on_meta():
            use_device(own_target("torch", OPTIONS={"device": "cuda"}))
            self.assertEqual(PLACEMENT.device, "cuda:0")
        self.assertEqual(torch.overrides._get_current_function_mode_stack(), [])
        shortcuts = [matmul.allow_tf32, matmul.allow_fp16_reduced_precision_reduction]
        shortcuts += [torch.backends.cudnn.enabled, torch.backends.cuda.mem_efficient_sdp_enabled()]
        self.assertEqual(shortcuts, [False] * 4)


class MissingKernels(unittest.TestCase):
    def test_they_are_a_limit_of_a_gpu_alone(self):
        target = built_in("target_torch_eager", SOURCES, {})
        error = NotImplementedError("\"addmm_cuda\" not implemented for 'Int'")
        compiled = target.compile(raising(error), [])
        self.assertEqual(failure_of(lambda: target.run(compiled, [])).verdict, "error")
        with on_meta():
            self.assertEqual(failure_of(lambda: target.run(compiled, [])).verdict, "unsupported")
