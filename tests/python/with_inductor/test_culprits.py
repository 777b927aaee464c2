"""The faults are planted, so that these tests outlast PyTorch's own."""

import unittest
from typing import Any
from unittest import mock

import torch
from edgewise_workers.compilers import inductor_trials
from edgewise_workers.compilers.inductor_causes import (
    has_call,
    is_softmax_along_other_axis,
    narrows_integers,
)
from edgewise_workers.localize.culprit import Localization
from edgewise_workers.runtime.protocol import Case
from inductor_samples import case_of, ramp, started
from samples import blame
from test_rewrites import handling_negation
from torch._inductor import decomposition, lowering
from torch._inductor.codegen.cpp import CppVecOverrides
from torch._inductor.fx_passes import post_grad

aten = torch.ops.aten
NEGATION = case_of("return (-x.sin()).exp()", x=ramp(20))


def culprit_of(case: Case, verdict: str = "wrong-value", message: str = "", on: str = "") -> Any:
    target = started(on or "inductor")
    return target.module.culprit(Localization(target, case, verdict, message))


def lowering_negation_as(lower: Any) -> Any:
    return mock.patch.dict(lowering.lowerings, {aten.neg.default: lower})


class Culprits(unittest.TestCase):
    def setUp(self) -> None:
        started("inductor")

    def test_a_pattern(self) -> None:
        def drop(match: Any, operand: Any) -> None:
            match.output_node().replace_all_uses_with(operand)

        with handling_negation(drop):
            self.assertEqual(culprit_of(NEGATION), "the pattern test_culprits.drop")

    def test_a_pass_with_the_operator_that_it_replaces(self) -> None:
        with mock.patch.dict(post_grad.noop_registry, {aten.neg.default: (lambda _: True, 0)}):
            self.assertEqual(culprit_of(NEGATION), "the pass post_grad.remove_noop_ops on aten.neg")

    def test_a_decomposition(self) -> None:
        with mock.patch.dict(decomposition.select_decomp_table(), {aten.neg.default: torch.abs}):
            self.assertEqual(culprit_of(NEGATION), "the decomposition of aten.neg")

    def test_a_lowering_on_both_backends(self) -> None:
        started("aoti")
        with lowering_negation_as(lowering.lowerings[aten.abs.default]):
            for backend in ("inductor", "aoti"):
                self.assertEqual(culprit_of(NEGATION, on=backend), "the lowering of aten.neg")

    def test_a_lowering_with_the_switch_that_it_needs(self) -> None:
        with mock.patch.object(CppVecOverrides, "neg", staticmethod(lambda x: f"{x}.abs()")):
            self.assertEqual(culprit_of(NEGATION), "the lowering of aten.neg (with vectorization)")

    def test_a_lowering_has_the_cause_of_as_strided_only_if_it_feeds_that(self) -> None:
        target = started("inductor")
        for body, is_fed in (
            ("return (-x).as_strided((2,), (3,))", True),
            ("return -x.as_strided((2,), (3,))", False),
        ):
            case = case_of(body, x=ramp(20) + 3)
            with lowering_negation_as(lowering.lowerings[aten.abs.default]):
                culprit, cause = blame(target.module.culprit, target, case, "wrong-value")
            self.assertIn("aten.neg", culprit)
            self.assertEqual("as_strided" in (cause or ""), is_fed)

    def test_what_eager_pytorch_runs_tells_of_a_cause(self) -> None:
        for body, test, holds in (
            ("return x.long().to(torch.uint8)", narrows_integers, True),
            ("return x.long().to(torch.int8)", narrows_integers, False),
            ("return x.softmax(0)", is_softmax_along_other_axis, True),
            ("return x.softmax(1)", is_softmax_along_other_axis, False),
        ):
            target = started("inductor")
            case = Localization(target, case_of(body, x=ramp(2, 3)), "wrong-value", "")
            self.assertEqual(has_call(inductor_trials.Trials(case, target), test), holds, body)

    def test_a_crash_is_blamed_on_the_lowering_that_was_last_let_in(self) -> None:
        suspects: list[str | None] = []
        with (
            lowering_negation_as(mock.Mock(side_effect=SystemExit)),
            mock.patch.object(Localization, "suspect", lambda _, name: suspects.append(name)),
            self.assertRaises(SystemExit),
        ):
            culprit_of(NEGATION, "crash")
        self.assertEqual(suspects[-1], "the lowering of aten.neg")

    def test_nothing_is_named_for_a_fault_before_inductor_or_for_none(self) -> None:
        before = case_of("return -x if torch.compiler.is_compiling() else x + 1", x=ramp(2))
        self.assertIsNone(culprit_of(before))
        self.assertIsNone(culprit_of(NEGATION))

    def test_an_error_that_names_its_operator_costs_no_compile(self) -> None:
        with mock.patch.object(inductor_trials, "arrays_of", side_effect=AssertionError):
            self.assertIsNone(culprit_of(NEGATION, "error", "LoweringException: aten.view: shape"))
