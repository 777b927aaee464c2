"""The device `meta` stands in for a GPU: it too is not the CPU."""

import unittest
from unittest import mock

import torch
from edgewise_workers.frontends.torch_device import use_device
from edgewise_workers.frontends.torch_model import make_model
from edgewise_workers.frontends.torch_script import body_lines
from samples import own_target, torch_case

NAMES_THE_CPU = (
    "x0.cpu()",
    "torch.FloatTensor([1.5]).cpu() + x0",
    "torch.Tensor(1).fill_(2)",
    "torch.ops.prims.iota(1, start=1, step=2, dtype=torch.long, device='cpu', requires_grad=False)",
)


class Placing(unittest.TestCase):
    def test_nothing_is_left_on_the_cpu(self) -> None:
        for expression in NAMES_THE_CPU:
            case = torch_case(f"return {expression}", 1, [1])
            with self.subTest(expression), torch.device("meta"):
                [result] = make_model([case])(torch.ones(1))
                self.assertEqual(result.device.type, "meta")
                self.assertIn("'meta'", body_lines(case, (), False)[0])

    def test_a_move_to_the_cpu_is_still_no_copy(self) -> None:
        with torch.device("meta"):
            given = torch.ones(1)
            self.assertIs(make_model([torch_case("return x0.cpu()", 1, [1])])(given)[0], given)


class Precision(unittest.TestCase):
    def test_the_shortcuts_of_the_libraries_are_off(self) -> None:
        matmul = torch.backends.cuda.matmul
        torch.set_float32_matmul_precision("high")  # as TORCH_ALLOW_TF32_CUBLAS_OVERRIDE does
        with (
            mock.patch("torch.cuda.is_available", return_value=True),
            mock.patch("torch.set_default_device") as set_default_device,
        ):
            use_device(own_target("torch", OPTIONS={"device": "cuda"}))
        set_default_device.assert_called_once_with("cuda")
        shortcuts = [matmul.allow_tf32, matmul.allow_fp16_reduced_precision_reduction]
        shortcuts += [torch.backends.cudnn.enabled, torch.backends.cuda.mem_efficient_sdp_enabled()]
        self.assertEqual(shortcuts, [False] * 4)
