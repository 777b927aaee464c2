import unittest

from edgewise_workers.frontends.torch_model import make_model, tensors_of
from edgewise_workers.frontends.training import for_training
from edgewise_workers.loading import built_in
from edgewise_workers.runtime.protocol import Alias, Argument, Case, Input
from samples import SOURCES, floats


def prepared(body: str, alias: Alias | None = None, grad: str = "training") -> Case:
    """Its inputs are x, y and the constant c."""
    inputs = [Input(name, [1], name == "c") for name in "xyc"]
    run = [Argument(floats(2), None, alias if name == "y" else None) for name in "xyc"]
    case = Case(f"import torch\ndef program(x, y, c):\n    {body}\n", inputs, 1, [run])
    return for_training(built_in("target_torch_eager", SOURCES, {"grad": grad}), case)


def trained(case: Case) -> str:
    tensors = [*tensors_of(case, 0), make_model([case]).c]
    return "".join(name for name, each in zip("xyc", tensors, strict=True) if each.requires_grad)


class Training(unittest.TestCase):
    def test_floats_require_gradients_only_in_training(self) -> None:
        self.assertEqual(trained(prepared("return x * y * c")), "xyc")
        self.assertEqual(trained(prepared("return x * y * c", grad="default")), "")

    def test_what_is_written_does_not_even_through_an_alias(self) -> None:
        self.assertEqual(trained(prepared("y[0] = 1; return x * c")), "xc")
        self.assertEqual(trained(prepared("y[0] = 1; return x * c", Alias(0, True))), "c")

    def test_what_eager_pytorch_cannot_train_runs_as_by_default(self) -> None:
        for result in ("x.igamma(y)", "x.exp().add_(1)", "(-x).unbind()[0].exp_()"):
            with self.subTest(result):
                self.assertEqual(trained(prepared(f"return {result}")), "")
