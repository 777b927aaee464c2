import unittest

import numpy as np
from edgewise_workers.localize.symptoms import (
    Symptom,
    culprit_name,
    difference,
    dtype_edge,
    symptom_of,
)
from edgewise_workers.runtime.protocol import TargetError
from samples import raising


class Differences(unittest.TestCase):
    def test_each_kind(self) -> None:
        for got, wanted, kind in (
            (np.float32([1, np.nan]), np.float32([1, np.nan]), None),
            (np.float32([1]), np.float32([[1]]), "shape"),
            (np.float64([1]), np.float32([1]), "dtype"),
            (np.float32([1.5]), np.float32([1]), "value"),
            (np.float32([1.00001]), np.float32([1]), "rounding"),
            (np.float32([0.0]), np.float32([-0.0]), "zero"),
            (np.int64([2**40]), np.int64([2**40 + 1]), "digits"),
            (np.int64([4]), np.int64([5]), "value"),
        ):
            self.assertEqual(difference(got, wanted), kind, (got, wanted))

    def test_the_gravest_counts(self) -> None:
        wanted = [np.float32([-0.0]), np.float32([1])]
        self.assertEqual(symptom_of(lambda: [np.float32([0])] * 2, wanted), Symptom("value"))

    def test_a_part_that_is_unsupported_says_nothing(self) -> None:
        self.assertIsNone(symptom_of(raising(TargetError("unsupported", "no")), []))
        self.assertEqual(
            symptom_of(raising(TargetError("error", "no")), []), Symptom("error", "no")
        )


class Names(unittest.TestCase):
    def test_twins_share_a_name(self) -> None:
        self.assertEqual(culprit_name("Min", "empty"), "Max or Min (empty)")
        self.assertEqual(culprit_name("Add", ""), "Add")

    def test_so_do_the_operators_on_lists(self) -> None:
        names = ["aten._foreach_add", "aten._foreach_clamp_min_", "aten._foreach_log10_"]
        self.assertEqual(
            [culprit_name(name, "") for name in names],
            ["aten._foreach_*", "aten._foreach_*_", "aten._foreach_*_"],
        )

    def test_the_edge_of_dtypes(self) -> None:
        lists = (["float32"], ["bool"], ["int8"], ["int8", "float32"])
        edges = [dtype_edge([np.zeros(1, name) for name in names]) for names in lists]
        self.assertEqual(edges, ["", "bool", "integer", "mixed dtypes"])
