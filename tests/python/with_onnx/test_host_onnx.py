import math
import random
import unittest

import numpy as np
import onnx
from edgewise_workers.frontends import host_onnx
from edgewise_workers.frontends.arrays import from_numpy, numpy_dtype, to_numpy
from edgewise_workers.loading import built_in
from edgewise_workers.runtime.protocol import Array, Case
from samples import SOURCES, failure_of, floats, onnx_source, own_target, vector_case


def case_of(nodes: str, *runs: list[float]) -> Case:
    return vector_case(onnx_source("(float[n] x0) => (float[n] y)", nodes), "n", *runs)


class Arrays(unittest.TestCase):
    def test_bytes_survive_numpy(self) -> None:
        rng = random.Random(1)
        for dtype in ("uint8", "int64", "float16", "bfloat16", "float64") * 10:
            shape = tuple(rng.randrange(4) for _ in range(rng.randrange(4)))
            size = math.prod(shape) * np.dtype(numpy_dtype(dtype)).itemsize
            array = Array(dtype, shape, rng.randbytes(size))
            self.assertEqual(from_numpy(to_numpy(array)), array)

    def test_an_output_must_be_an_array(self) -> None:
        self.assertEqual(failure_of(lambda: from_numpy([1])).verdict, "error")


class Host(unittest.TestCase):
    def test_the_cases_of_a_pack_share_no_size(self) -> None:
        target = built_in("target_onnxruntime", SOURCES, {})
        cases = [case_of("y = Neg(x0)", [1], [2, 3]), case_of("y = Abs(x0)", [-4, 5, -6])]
        units = [unit for case in cases for unit in host_onnx.plan(target, case, True)]
        results = host_onnx.build(target, units)(1)
        self.assertEqual([each.outputs for each in results], [[floats(-2, -3)], [floats(4, 5, 6)]])

    def test_an_invalid_model_is_no_failure_of_the_target(self) -> None:
        with self.assertRaises(onnx.shape_inference.InferenceError):
            host_onnx.plan(own_target("onnx"), case_of("y = Not(x0)", [1]), False)
