import unittest

import torch
from edgewise_workers.frontends import host_dynamo
from edgewise_workers.frontends.tensors import (
    from_argument,
    to_array,
)
from edgewise_workers.frontends.torch_model import make_model
from edgewise_workers.runtime.protocol import Argument, Layout
from samples import floats, own_target, torch_case


class Tensors(unittest.TestCase):
    def test_a_layout_has_poisoned_gaps(self) -> None:
        argument = Argument(floats(1, 2), Layout([2], 1, 4))
        made = from_argument(argument)
        self.assertEqual((to_array(made), made.stride()), (floats(1, 2), (2,)))
        self.assertGreater(made.as_strided([1], [1], 2).item(), 1e38)

    def test_an_invalid_bool_is_not_tidied(self) -> None:
        bools = torch.tensor([2, 9, 0, 9], dtype=torch.uint8).view(torch.bool)[::2]
        self.assertEqual(to_array(bools).data, b"\2\0")


class Models(unittest.TestCase):
    def test_a_copied_input_is_returned_and_not_written(self) -> None:
        given = torch.ones(1)
        model = make_model([torch_case("x0 += 1\nreturn -x0", 1, [1])], [[0]])
        self.assertEqual([each.item() for each in (*model(given), given)], [-2, 2, 1])


class Plans(unittest.TestCase):
    def test_a_case_joins_a_pack_once_for_each_graph(self) -> None:
        case = torch_case("return -x0", "n", [1, 2], [1], [1, 2, 3])
        units = host_dynamo.plan(own_target("dynamo"), case, True)
        self.assertEqual([list(unit.runs) for unit in units], [[0, 2], [1]])
