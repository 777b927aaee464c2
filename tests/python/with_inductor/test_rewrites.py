import contextlib
import unittest
from collections.abc import Iterator, Sequence
from typing import Any
from unittest import mock

import torch
from edgewise_workers.compilers import inductor_watch
from edgewise_workers.frontends.host import host_of, whole
from edgewise_workers.frontends.training import for_training
from edgewise_workers.hooks import LISTENER
from edgewise_workers.runtime.protocol import Case
from inductor_samples import case_of, ramp, started
from torch._inductor.fx_passes import post_grad
from torch._inductor.pattern_matcher import Arg, CallFunction, register_graph_pattern


def fired_by(cases: Sequence[Case], **settings: str) -> list[set[str]]:
    """When they are compiled as one module."""
    target, slots = started("inductor").with_settings(settings), list(range(len(cases)))
    with mock.patch.multiple(LISTENER, wants_rewrites=True, efforts={}, together=slots):
        host_of(target).build(target, [whole(for_training(target, each)) for each in cases])(0)
        return [LISTENER.efforts[slot].rewrites for slot in slots]


@contextlib.contextmanager
def handling_negation(handler: Any) -> Iterator[None]:
    key, patterns = ("call_function", torch.ops.aten.neg.default), post_grad.pass_patterns[0]
    with mock.patch.dict(patterns.patterns, {key: []}):
        register_graph_pattern(CallFunction(key[1], Arg()), pass_dict=patterns)(handler)
        yield


class Rewrites(unittest.TestCase):
    def test_variants_are_listed_once_and_fallbacks_never(self) -> None:
        listed = started("inductor").module.list_rewrites()
        attention = [name for name in listed["pattern"] if "_sfdp_pattern_16" in name]
        self.assertEqual(attention, ["fuse_attention._sfdp_pattern_16"])
        self.assertEqual(listed["pattern"]["mkldnn_fusion.convolution+add+relu"], "")
        self.assertNotEqual(listed["pattern"]["quantization.qconv"], "")
        self.assertIn("aten.cumsum", listed["lowering"])
        self.assertNotIn("aten.masked_select", listed["lowering"])

    def test_each_case_of_a_module_is_told_its_own(self) -> None:
        root = case_of("return x.sqrt().reciprocal()", x=ramp(20))
        first, second = fired_by([root, case_of("return x.clone().sum()", x=ramp(3))])
        self.assertLessEqual({"pattern post_grad.reciprocal_sqrt_to_rsqrt"}, first - second)
        wanted = {"lowering aten.sum", "codegen reduction", "pass post_grad.remove_noop_ops"}
        self.assertLessEqual(wanted, second - first)

    def test_a_handler_that_declines_has_not_fired(self) -> None:
        def handler(match: Any, _: Any) -> None:
            if match.output_node().meta["val"].dim() == 2:
                match.output_node().target = torch.ops.aten.abs.default

        with handling_negation(handler):
            fired = fired_by([case_of("return -x", x=x) for x in (ramp(2), ramp(2, 2))])
        self.assertEqual(["pattern test_rewrites.handler" in each for each in fired], [False, True])

    def test_a_part_that_this_release_lacks_is_passed_over(self) -> None:
        for path in ("torch._inductor.gone:apply", "torch._inductor.graph:GraphLowering.gone"):
            self.assertFalse(inductor_watch.wrap(path, print))


class Settings(unittest.TestCase):
    def test_freezing_and_threads_hold_for_their_case_alone(self) -> None:
        case = case_of("return (x @ w.t()).sin()", "w", x=ramp(512, 4), w=ramp(16, 4))
        wanted = {"pass freezing.constant_fold", "codegen openmp_loop"}
        self.assertLessEqual(wanted, fired_by([case], freezing="on", threads="4")[0])
        self.assertFalse(wanted & fired_by([case])[0])
        self.assertTrue(torch.is_grad_enabled())

    def test_training_makes_a_joint_graph_and_overrules_freezing(self) -> None:
        case = case_of("return x.sin() * w + x.sin()", "w", x=ramp(2), w=ramp(2))
        [fired] = fired_by([case], grad="training", freezing="on")
        self.assertIn("pass partitioners.fx_graph_cse", fired)
        self.assertNotIn("pass freezing.fx_graph_cse", fired)

    def test_a_case_that_takes_gradients_runs_under_no_grad(self) -> None:
        body = "y = x.detach().requires_grad_()\nreturn torch.autograd.grad(y.sin(), y)[0]"
        case = case_of(body, x=ramp(1))
        self.assertIn("lowering aten.cos", fired_by([case], grad="no_grad")[0])
