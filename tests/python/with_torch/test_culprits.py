"""The search for a culprit among ATen operators, on eager PyTorch with planted faults."""

import functools
import unittest

import torch
from edgewise_workers.localize.culprit_fx import isolate
from samples import blame, own_target, torch_case

REFUSED = "TypeError: the kernel refuses its operand (in test_culprits.py: refuse)"
CHAIN = "return x0.abs().floor().neg().exp()"
LOSS = "return torch.nn.functional.mse_loss(x0, x0.neg())"
aten = torch.ops.aten


def refuse(_):
    raise TypeError("the kernel refuses its operand")


class Faulty(torch.fx.Interpreter):
    def __init__(self, kernels, refuses_pair, exported):
        """With `refuses_pair`, `exp` raises in a graph that has a `neg`, whatever the values."""
        super().__init__(exported.graph_module)
        has_neg = any(node.target == aten.neg.default for node in self.graph.nodes)
        self.kernels = kernels | ({aten.exp.default: refuse} if refuses_pair and has_neg else {})

    def call_function(self, target, args, kwargs):
        return self.kernels.get(target, target)(*args, **kwargs)


def blamed(kernels, failure, check=lambda _: None, refuses_pair=False, source=CHAIN):
    def compile(exported):
        check(exported.graph)
        return Faulty(kernels, refuses_pair, exported)

    target = own_target(
        "export",
        ARRAYS=True,
        compile=compile,
        run=lambda it, given: [each.numpy() for each in it.run(*map(torch.from_numpy, given))],
    )
    case = torch_case(source, 1, [1.5])
    search = functools.partial(isolate, decompose=lambda it: it.run_decompositions({}))
    return blame(search, target, case, failure)


def exp_of_float32(x):
    return x.exp() if x.dtype == torch.float32 else refuse(x)


class Culprits(unittest.TestCase):
    def test_the_wrong_node_is_named(self):
        kernels = {aten.floor.default: torch.ceil}
        self.assertEqual(blamed(kernels, "wrong-value"), ("aten.floor", None))

    def test_a_composite_passes_the_blame_to_the_part_that_is_wrong_in_the_same_way(self):
        def mean(x):
            return x.mean() + 1

        kernels = {aten.mean.default: mean, aten.mse_loss.default: lambda a, b: mean((a - b) ** 2)}
        self.assertEqual(blamed(kernels, "wrong-value", source=LOSS), ("aten.mean", None))

    def test_a_composite_that_is_wrong_in_its_own_way_keeps_the_blame(self):
        own = {aten.mse_loss.default: lambda a, b: (a - b).mean()}
        for kernels in (own, own | {aten.mean.default: lambda x: x.mean() + 1}):
            self.assertEqual(blamed(kernels, "wrong-value", source=LOSS), ("aten.mse_loss", None))

    def test_an_error_that_follows_from_a_wrong_result_has_that_as_its_cause(self):
        kernels = {aten.floor.default: torch.Tensor.long, aten.exp.default: exp_of_float32}
        self.assertEqual(blamed(kernels, REFUSED), ("aten.floor", "aten.floor gives a wrong dtype"))

    def test_a_wrong_value_is_not_blamed_for_an_error_that_comes_without_it(self):
        kernels = {aten.floor.default: torch.ceil}
        self.assertEqual(blamed(kernels, REFUSED, refuses_pair=True), (None, None))

    def test_nor_for_an_error_of_the_compiler_that_needs_the_same_node(self):
        def check(graph):
            if {aten.floor.default, aten.exp.default} <= {node.target for node in graph.nodes}:
                refuse(graph)

        self.assertEqual(blamed({aten.floor.default: torch.ceil}, REFUSED, check), (None, None))
