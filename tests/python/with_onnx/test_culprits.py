"""The search for a culprit, on ONNX's reference evaluator with planted faults."""

import unittest

import numpy as np
import onnx.reference
from edgewise_workers.localize.culprit_onnx import isolate
from edgewise_workers.localize.onnx_causes import shortened
from onnx.reference.op_run import OpRun
from samples import blame, onnx_source, own_target, vector_case

REFUSED = "ValueError: refused (in test_culprits.py: call)"


def target_with(kernels, refuses=lambda _: False, **names):
    classes = [
        type(name, (OpRun,), {"op_domain": "", "_run": lambda _, *given, f=f: (f(*given),)})
        for name, f in kernels.items()
    ]

    def run(evaluator, inputs):
        return evaluator.run(None, inputs)

    def compile(model):
        if refuses({node.op_type for node in model.graph.node}):
            raise ValueError("refused")
        return onnx.reference.ReferenceEvaluator(model, new_ops=classes)

    return own_target("onnx", compile=compile, run=run, **names)


def refusing(is_refused, kernel):
    def call(x):
        if is_refused(x):
            raise ValueError("refused")
        return kernel(x)

    return call


def blamed(kernels, nodes, failure, data=(1.5,), **names):
    case = vector_case(onnx_source("(float[n] x0) => (float[m] y)", nodes), "n", data)
    return blame(isolate, target_with(kernels, **names), case, failure)


def doubled(x):
    return np.concatenate([x, x])


CHAIN = "a = Abs(x0) b = Floor(a) c = Neg(b) y = Exp(c)"


class Culprits(unittest.TestCase):
    def test_the_first_wrong_node_is_named(self):
        self.assertEqual(blamed({"Floor": np.ceil}, CHAIN, "wrong-value"), ("Floor", None))
        self.assertEqual(blamed({}, CHAIN, "wrong-value"), (None, None))

    def test_an_error_that_follows_from_a_wrong_result_has_that_as_its_cause(self):
        for raiser, kernel in (("Neg", np.negative), ("Exp", np.exp)):
            kernels = {"Floor": doubled, raiser: refusing(lambda x: x.size > 1, kernel)}
            self.assertEqual(
                blamed(kernels, CHAIN, REFUSED), ("Floor", "Floor gives a wrong shape")
            )

    def test_the_cause_of_such_an_error_is_the_same_in_every_dtype(self):
        nodes = "a = Cast<to = 7>(x0) b = Abs(a) c = Neg(b) y = Cast<to = 1>(c)"
        kernels = {"Abs": doubled, "Neg": refusing(lambda x: x.size > 1, np.negative)}
        self.assertEqual(blamed(kernels, nodes, REFUSED)[1], "Abs gives a wrong shape")

    def test_a_wrong_value_is_not_blamed_for_an_error_that_comes_without_it(self):
        kernels = {"Floor": np.ceil, "Exp": refusing(lambda _: True, np.exp)}
        self.assertEqual(blamed(kernels, CHAIN, REFUSED), ("Exp", None))

    def test_nor_for_an_error_of_the_compiler_that_needs_the_same_node(self):
        failure = REFUSED.replace("call", "compile")
        found = blamed({"Floor": np.ceil}, CHAIN, failure, refuses={"Floor", "Exp"}.issubset)
        self.assertEqual(found, ("Exp", None))

    def test_nor_for_such_a_wrong_shape(self):
        kernels = {"Floor": np.ceil, "Exp": doubled}
        self.assertEqual(blamed(kernels, CHAIN, "wrong-shape"), ("Exp", None))

    def test_but_it_is_for_a_shape_that_hangs_on_it(self):
        nodes = "a = Floor(x0) b = Cast<to = 9>(a) y = Compress(x0, b)"
        self.assertEqual(blamed({"Floor": np.ceil}, nodes, "wrong-shape", [0.5]), ("Floor", None))


class Causes(unittest.TestCase):
    def test_a_lost_expansion(self):
        nodes = "s = Constant<value = int64[1] {0}>() a = Expand(x0, s) y = Neg(a)"
        self.assertEqual(
            blamed({"Expand": lambda x, _: x}, nodes, "wrong-shape"),
            ("Expand (empty)", "an expansion to the size 0 is lost"),
        )

    def test_integers_in_floats_need_a_long_integer(self):
        nodes = (
            "a = Cast<to = 7>(x0) k = Constant<value = int64 {16777217}>() b = BitwiseXor(a, k) "
            "y = Cast<to = 1>(b)"
        )
        for kernel, cause in (
            (lambda a, b: np.float32(a).astype(int) ^ np.float32(b).astype(int), "the compiler"),
            (np.bitwise_and, None),
        ):
            _, found = blamed(
                {"BitwiseXor": kernel}, nodes, "wrong-value", [2**24], HAS_ONE_INTEGER_KERNEL=True
            )
            self.assertEqual(found, cause and f"{cause} computes integers in floats")

    def test_shortened_integers_keep_signs_and_zeros(self):
        given = np.int64([-(2**63), -14, -1, 0, 6, 7, 2**63 - 1])
        self.assertEqual(shortened(given).tolist(), [-1, -7, -1, 0, 6, 7, 7])
