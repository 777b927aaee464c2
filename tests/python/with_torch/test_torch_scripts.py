"""Scripts for `inductor`, run with stand-ins for torch.compile that are right or wrong."""

import struct
import unittest
from unittest import mock

import torch
from edgewise_workers.frontends import host_dynamo
from edgewise_workers.frontends.tensors import from_argument, to_array
from edgewise_workers.frontends.torch_model import make_model, tensors_of
from edgewise_workers.frontends.torch_script import tensor_text
from edgewise_workers.loading import built_in
from edgewise_workers.reproducer.difference import Difference
from edgewise_workers.reproducer.literals import values_of
from edgewise_workers.reproducer.script import Failure, Script
from edgewise_workers.runtime.protocol import (
    Alias,
    Argument,
    Array,
    Case,
    Input,
    Layout,
    Wanted,
    WantedRun,
)
from samples import SOURCES, floats


def exactly(tensor):
    array = to_array(tensor.detach())
    values = values_of(array) if tensor.is_floating_point() else []
    return Wanted(array, b"".join(struct.pack("3d", x, x, x != x) for x in values))


def case_of(body, *arguments, constant=""):
    inputs = [Input(f"x{at}", [2], constant == f"x{at}") for at in range(len(arguments))]
    source = f"import torch\ndef program({', '.join(x.name for x in inputs)}):\n    {body}\n"
    return Case(source, inputs, 1, [arguments])


def script_of(case, difference=None, **options):
    model, inputs = make_model([case]), tensors_of(case, 0)
    wanted = WantedRun(
        [*map(exactly, model(*inputs))], [*map(exactly, [*inputs, *model.buffers()])]
    )
    target = built_in("target_inductor", SOURCES, options)
    failure = Failure("wrong-value" if difference else "pass", "", difference, 1)
    script = Script(SOURCES, target, [wanted], failure)
    host_dynamo.write_script(target, case, script)
    return script.text(False)


def run(text, fault=lambda call, *inputs: call(*inputs)):
    with mock.patch("torch.compile", lambda call, **_: lambda *inputs: fault(call, *inputs)):
        exec(text, {})


def on_copies(call, *inputs):
    return call(*[each.clone() for each in inputs])


PAIR = Argument(floats(1, 2), None)


class Scripts(unittest.TestCase):
    def assert_tells(self, text, fault):
        run(text)
        with self.assertRaises(AssertionError):
            run(text, fault)
        self.assertEqual(text.count("assert"), 1)

    def test_a_lost_write_to_an_input(self):
        case = case_of("x0[0] += 1\n    return x1", PAIR, PAIR)
        self.assert_tells(script_of(case, Difference(0, 1, "value", {0: "1.0"})), on_copies)

    def test_a_write_to_an_input_that_should_stay(self):
        text = script_of(case_of("return -x0", PAIR), Difference(0, 1, "value", {0: "-1.0"}))
        self.assert_tells(text, lambda _, x: x.neg_())

    def test_an_alias_that_is_ignored(self):
        for is_view in (False, True):
            alias = Argument(floats(1, 2), None, Alias(0, is_view))
            case = case_of("x0[0] += 1\n    return x1 + 0", PAIR, alias)
            self.assert_tells(script_of(case, Difference(0, 0, "value", {0: "1.0"})), on_copies)

    def test_an_error_within_the_default_tolerance(self):
        case = case_of("return x0 * x1", Argument(floats(1e-9, 1), None), PAIR, constant="x1")
        text = script_of(case, Difference(0, 0, "value", {0: "0.0"}))
        self.assert_tells(text, lambda call, x: call(x) * torch.tensor([0, 1]))

    def test_a_bool_that_is_neither_0_nor_1(self):
        text = script_of(
            case_of("return x0 > 0", PAIR), Difference(0, 0, "value", {0: "byte 0x02"})
        )
        self.assert_tells(text, lambda call, x: (call(x).byte() * 2).view(torch.bool))

    def test_training_marks_what_is_not_written(self):
        text = script_of(case_of("x1[0] = 1\n    return x0 * x1", PAIR, PAIR), grad="training")
        run(text)
        self.assertIn("x0 = torch.tensor([1.0, 2.0]).requires_grad_()\n", text)
        self.assertIn("x1 = torch.tensor([1.0, 2.0])\n", text)

    def test_a_tensor_has_its_layout_and_is_no_view(self):
        matrix = Array("int16", (2, 2), struct.pack("4h", 1, 2, 3, 4))
        for layout in (None, Layout([1, 2], 0, 4), Layout([5, 2], 1, 10)):
            argument = Argument(matrix, layout)
            made, sent = eval(tensor_text(argument)), from_argument(argument)
            self.assertEqual(to_array(made), matrix)
            self.assertEqual(made.stride(), sent.stride())
            self.assertEqual(made.storage_offset(), sent.storage_offset())
            self.assertFalse(made._is_view())
