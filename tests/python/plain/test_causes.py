"""The compilers' own messages: those of one fault get one cause, and their neighbours none."""

import unittest
from unittest import mock

from edgewise_workers.compilers import causes
from edgewise_workers.localize.causes import cause_of
from edgewise_workers.localize.culprit import Localization, localize
from samples import own_target

INVALID = "InvalidGraph: Type Error: Type 'tensor({})' of input parameter of operator ({}) in node is invalid."  # noqa: E501
THROWN = "RuntimeError: [{}] END: node: opset3::Broadcast {} CALLBACK HAS THROWN: Check 'a == b'"
PREDICATE = "TorchRuntimeError: {}: RuntimeError('expected predicate to be bool, got torch.uint8')"
ILLEGAL = "failed to legalize operation '{}' that was explicitly marked illegal: %0 = {}"
NO_MATCH = "CppCompileError: no match for 'operator{}' (operand types are 'at::vec::{}<...>')"


class Tables(unittest.TestCase):
    def check(self, table, groups, others):
        found = [{cause_of("error", message, table) for message in group} for group in groups]
        self.assertEqual([len(each - {None}) for each in found], [1] * len(groups), found)
        self.assertEqual(len(set().union(*found)), len(groups), found)
        self.assertEqual([cause_of("error", each, table) for each in others], [None] * len(others))

    def test_inductor(self):
        spellings = ("where", "<built-in method where of type object at 0x7f>")
        groups = (
            [PREDICATE.format(each) for each in spellings],
            [PREDICATE.format("<built-in function getitem>")],
            [NO_MATCH.format(each, "VecMask") for each in "+-"],
            [f"itensor_view_from_dense expects float input{each}" for each in ("Int", "Double")],
        )
        self.check(causes.INDUCTOR, groups, [NO_MATCH.format("+", "Vectorized")])

    def test_aoti(self):
        unserialized = "SerializeError: Unsupported list/tuple argument type: {}"
        no_index = "LoweringException: aten.{}: AssertionError: requires at least 1 non-None index"
        groups = (
            [unserialized.format(each) for each in ([int, float], [float, int, int])],
            [no_index.format(each) for each in ("index_put_", "_unsafe_masked_index")],
        )
        self.check(causes.AOTI, groups, ["SerializeError: Unsupported argument type: Node"])

    def test_torch_onnx(self):
        groups = (
            [INVALID.format("bfloat16", "Cos"), INVALID.format("bfloat16", "Mish")],
            [INVALID.format("int64", "Erf"), INVALID.format("uint8", "Neg")],
            [INVALID.format("bool", "Add")],
            [f"{x} Dimension of input 1 must be 1 instead of 5" for x in ("Op", "squeeze.h:9")],
            [f"Op ({x}Pool) Attribute strides has incorrect size" for x in ("Max", "Average")],
            ["axis must be in [-rank, rank-1]. Input rank was 0", "-1. Expected range [0, 0)"],
            ["TypeError: int() takes no 'SymbolicTensor'", "TypeError: <class 'a.SymbolicTensor'>"],
        )
        others = [INVALID.format("float", "Add"), "must be in [-rank, rank-1]. Input rank was 2"]
        self.check(causes.TORCH_ONNX, groups, others)

    def test_openvino(self):
        groups = (
            [THROWN.format("ConvertBroadcast3", each) for each in ("y (x:f32)", "v2 (c:u8)")],
            [THROWN.format("PullReshapeThroughReduce", "y")],
            [f"{x} Check 'arg_shape[i - start_axis].is_dynamic()'" for x in ("[CPU]", "A] END:")],
            ["`data` and `indices` must have equal dimensions", "at gather_elements_shape.hpp"],
        )
        self.check(causes.OPENVINO, groups, ["RuntimeError: Default output not supported"])

    def test_litert(self):
        groups = (
            [f"expected {each}, got 3.4028235e+38" for each in ("inf", "inf (7e54 to inf)", "nan")],
            [f"TypeError: {each} does not accept dtype int64" for each in ("erf", "logistic")],
            [
                f"_aten_{each}() got an unexpected keyword argument 'alpha'"
                for each in ("add", "sub")
            ],
            ["_aten_mean() got an unexpected keyword argument 'dtype'"],
        )
        self.check(causes.LITERT, groups, ["expected 1.0, got 3.4028235e+38"])

    def test_litert_by_the_types_of_an_illegal_operation(self):
        def message(name, *types):
            operands = ", ".join(f"tensor<{each}>" for each in types)
            text = f'%1 = "tfl.{name}"(%0) : ({operands}) -> tensor<2xi1>'
            return ILLEGAL.format(f"tfl.{name}", f"\nmarked illegal: {text}")

        groups = (
            [message("exp", "2xf64"), message("select_v2", "2xi1", "f64", "f64")],
            [message("less", "i1", "i1"), message("maximum", "2x3xi1", "i1")],
        )
        others = [message("less", "2xi64", "i64"), message("select_v2", "2xi1", "i8", "i8")]
        self.check(causes.LITERT, groups, others)

    def test_coreai(self):
        fatal = "killed by SIGILL\nLoading\nRuntime/{}.swift:59: Fatal error: {}"
        groups = (
            [fatal.format("View", f"too small for shape: {each}") for each in ("[1]", "[2, 3]")],
            [fatal.format("Broadcast", "Cannot broadcast")],
            [f"IndexError: out of range (in a.py: replace_{x}pool2d)" for x in ("avg_", "max")],
            ["TypeError: bad operand type for unary -: 'Node'", "TypeError: 'Node' is no integer"],
        )
        self.check(causes.COREAI, groups, ["killed by SIGILL\nLoading", "TypeError: 'list'"])

    def test_a_culprit_and_a_message_together_name_a_cause(self):
        def cause(culprit, verdict="wrong-value", message="run 1: 1 of 1 elements differ"):
            tables = {"CAUSES_BY_CULPRIT": causes.TVM_ONNX_BY_CULPRIT}
            target = own_target("onnx", culprit=lambda _: culprit, **tables)
            target.is_built_in = True
            with mock.patch.object(Localization, "explain") as explain:
                localize(Localization(target, None, verdict, message))
            return explain.call_args

        self.assertIsNotNone(cause("Gemm (empty)"))
        self.assertEqual(cause("ReduceSum (empty)"), cause("Gemm (empty)"))
        self.assertIsNone(cause("Gemm"))
        self.assertIsNone(cause("Gemm (empty)", "wrong-shape", "run 1: the shape differs"))

    def test_wrong_dtypes_by_their_culprits(self):
        def wrong(operator, expected, got):
            return f"aten.{operator}: run 1: the dtype differs: expected {expected}, got {got}"

        groups = (
            [wrong(each, "float16", "float32") for each in ("sum", "amax or aten.amin")],
            [wrong(each, "uint8", "bool") for each in ("all (integer)", "any (integer)")],
        )
        others = [wrong("sum", "float64", "float32")]
        others += [wrong("native_layer_norm", "float16", "float32")]
        self.check(causes.TORCH_ONNX_BY_CULPRIT, groups, others)
        groups = (
            [wrong(each, "int64", "float32") for each in ("mm (empty)", "convolution (integer)")],
            [wrong(each, "int64", "int32") for each in ("cumsum", "cumprod")],
            [wrong(each, "float32", "int64") for each in ("div (empty)", "reciprocal")],
            [wrong(each, "float32", "uint8") for each in ("add", "mul")],
        )
        self.check(causes.TVM_BY_CULPRIT, groups, [wrong("add", "float16", "float32")])

    def test_wrong_values_by_their_culprits(self):
        def wrong(culprit, expected, got):
            return f"{culprit}: 1 of 1 elements differ\n  [0] expected {expected}, got {got}"

        groups = (
            [wrong("aten.add (integer)", -128, 127), wrong("aten.pow (integer)", 0, 255)],
            [wrong(f"aten.{each}", "inf", "nan") for each in ("div", "floor")],
        )
        self.check(causes.COREAI_BY_CULPRIT, groups, [wrong("aten.add (integer)", 0, 1270)])
        extreme = "ReduceMax or ReduceMin"
        groups = ([wrong(extreme, f"{x}inf", f"{x}3.4028235e+38") for x in ("", "-")],)
        self.check(causes.OPENVINO_BY_CULPRIT, groups, [wrong(extreme, "nan", 1.0)])

    def test_iree(self):
        groups = (
            [ILLEGAL.format("math.erf", each) for each in ("(f64) -> f64", "(TYPE) -> TYPE")],
            [ILLEGAL.format("torch.aten.matmul", "(TYPE) -> TYPE")],
            [f"undefined symbol: {each}" for each in ("sin", "atan")],
        )
        self.check(causes.IREE, groups, ["failed to legalize onnx.Cast"])

    def test_tvm(self):
        groups = (
            [f"ValueError: SliceScatter op requires start ({x}) <= end" for x in ("0", "s - 1")],
            [f"Check failed: ({x}.MatchesCode(DLDataTypeCode::kDLFloat))" for x in ("t", "dtype")],
            [f"InternalError: Invalid layout {each}" for each in (">@?", "?AC")],
            [f"InternalError: unknown intrinsic tirx.{each}" for each in ("acos", "cosh")],
            ["cannot make uint from negative value -inf", "Cannot convert infinity to BigInt"],
        )
        self.check(causes.TVM, groups, ["InternalError: cannot make uint from negative value -3"])
