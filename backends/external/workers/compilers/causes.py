"""The messages that tell of one fault in each compiler: see `localize/causes.py`."""

INDUCTOR = (
    # A method, a function and an operator of one name share their code.
    (r"TorchRuntimeError: (?:<(?:built-in )?\w+ )?(\w+)[^:]*: (.*)", r"tracing \1: \2"),
    (r"itensor_view_from_dense expects", "oneDNN is given a dtype that it lacks"),
    (r"unexpected type for is_dynamic .*Constant", "an operator on lists is given a constant"),
    (r"no match for .operator.*\(operand types are \S*VecMask", "bools have no vector arithmetic"),
    (r"requires at least 1 non-None index", "a constant position of rank 0 is dropped"),
)
AOTI = (
    *INDUCTOR,
    (
        r"input_handles\[\d+\]: (unmatched dim value|dim value is too)",
        "the compiled program takes fewer sizes than the exported one",
    ),
    (r"Unsupported list/tuple argument type: ", "a list of mixed numbers cannot be serialized"),
)
ONNXRUNTIME = (
    (
        "is not a graph input, initializer, or output of a previous|Failed to find node output",
        "a value that is still used is gone",
    ),
    # A kernel that constant folding runs fails at compile time.
    (r".*\b(\w+\.(?:cc|h):.*)", r"\1"),
)
FORBIDDEN = r"Type 'tensor\({}\)' of input parameter .*is invalid"
TORCH_ONNX = (
    (FORBIDDEN.format("bfloat16"), "a node gets a half type that its opset lacks"),
    (FORBIDDEN.format("bool"), "a node gets truth values where ONNX forbids them"),
    (FORBIDDEN.format(r"u?int\d+"), "a node gets integers of a type that ONNX forbids"),
    (
        r"Input rank was 0|Expected range \[0, 0\)|not in valid range \[-0,-1\]",
        "a scalar is given an axis",
    ),
    (r"TypeError: .*\bSymbolicTensor'", "a symbolic number is taken for a constant"),
    (r"Dimension of input \d+ must be 1 instead", "squeeze needs an axis of size 1"),
    (r"Attribute (strides|dilations) has incorrect size", "a list of one number is not repeated"),
    (r"Cannot find a compatible OpOverload", "type promotion finds no overload"),
    *ONNXRUNTIME,
)
TORCH_ONNX_BY_CULPRIT = (
    (
        # The statistics of a norm are float32 for another reason: ONNX's operator gives them so.
        r"^aten\.(?!_?native_\w+_norm).*expected b?float16, got float32",
        "type promotion does not narrow a half again",
    ),
    (r"^aten\.(all|any)\b.*expected uint8, got bool", "all and any of uint8 give bools"),
    (r"(?s)^aten\.(amax|max|min)\b(?!_).*expected nan", "a reduction to an extreme loses NaN"),
)
OPENVINO = (
    (r"Check 'arg_shape\[i - start_axis\]\.is_dynamic", "a broadcast meets the wrong sizes"),
    (r"`data` and `indices` must have equal|gather_elements_shape", "gather needs equal sizes"),
    (r"(\w+)\] END: .*CALLBACK HAS THROWN: (Check '[^']*')?", r"the pass \1 raises: \2"),
    (r"node +Check 'input_shape\[j\] == 1'", "the operands of a kernel do not broadcast"),
)
OPENVINO_BY_CULPRIT = (
    (r"(?s)^ReduceMax\b.*expected -?inf, got -?3\.4", "an extreme starts from a finite number"),
)
LITERT = (
    # Kernels clamp to the range of their fused activation, even where they have none.
    (r"expected (?:-?inf|nan)\b.*, got -?3\.4028235e\+38", "an infinity is clamped"),
    (r", got 88\.37627\b", "the logarithm of an infinity is finite"),
    (
        r"\w+ does not accept dtype|'stablehlo\.\w+' op operand .* float",
        "an operand is not promoted",
    ),
    (r"got an unexpected keyword argument '(\w+)'", r"a lowering lacks the argument \1"),
    (r"'arith\.constant' op integer return type must be signless", "a constant has a sign"),
    (
        r"(?s)operation 'tfl\.\w+' .*marked illegal: [^\n]*[<x]f64>",
        "a float64 is left in the model",
    ),
    (
        r"(?s)operation 'tfl\.(?!select)\w+' .*marked illegal: [^\n]* : \(tensor<(\d+x)*i1>",
        "an operator is given bools",
    ),
)
LITERT_BY_CULPRIT = (
    (
        r"(?s)^aten\.(cosh|elu|exp|expm1|selu|_?softmax): .*expected nan",
        "the exponential of NaN is a number",
    ),
    (r"(?s)^aten\.(amax|clamp|maximum)\b.*expected nan", "an extreme loses NaN"),
)
COREAI = (
    (r"(?s)(\w+\.swift):\d+: Fatal error: ([^\n:]*)", r"\1: \2"),
    (r"TypeError: .*'Node'|Unsupported value .* sym_size", "a size is taken for a constant"),
    (r"contains non-decomposed ops", "the table of decompositions leaves an operator"),
    (r"IndexError: .*replace_(avg_|max)pool\dd", "a list of one number is not repeated"),
    (r"mismatch in slice shape", "a write to a slice meets another shape"),
    (r"IndexError: .*replace_am(ax|in)_default", "an extreme needs an axis"),
    # The same verifier runs at import and at load.
    (r"RuntimeError: (broadcast_in_dims op is decreasing|'coreai\.reshape' op 0 is)", r"\1"),
)
COREAI_BY_CULPRIT = (
    (r"^aten\.(add|rsub)\b[^:]*\(with alpha\)", "alpha is ignored"),
    (r"^aten\.(mean|prod|sum) \(empty\): .*elements differ", "a reduction of nothing is unwritten"),
    (
        r"(?s)^aten\.(ceil|div|floor|trunc): .*expected -?inf, got nan",
        "an infinity is rounded to NaN",
    ),
    (
        r"(?s)^aten\.\w+ \(integer\): .*, got (127|-128|255|32767|-32768)(\n|$)"
        r"|^aten\.(_to_copy|bitwise_not) \(integer\): .*expected (1[3-9]|2\d)\d, got 0\b",
        "a narrow integer saturates",
    ),
)
IREE = (
    (r"failed to legalize operation '([\w.]+)'", r"\1 is not legalized"),
    (r"undefined symbol: ", "a function of the C library is not linked"),
)
TVM = (
    (r"Invalid SLayout:can't find \w+ in source layout", "a layout lacks an axis"),
    (r"Cannot decide m(?:in|ax)_value for type(\S+)", r"\1 has no least or greatest value"),
    (r"PrimExpr .* has not been computed", "a size has not been computed"),
    (r"Data type (\S+) not supported for (?:isnan|finiteness)", r"\1 cannot be tested for NaN"),
    (r"InternalError: Invalid layout ", "a negative axis makes an invalid layout"),
    (r"unknown intrinsic tirx\.", "a function has no code for its dtype"),
    (r"SliceScatter op requires start ", "a write to a slice ends before it starts"),
    (r"MatchesCode\(DLDataTypeCode::kDLFloat\)", "bfloat16 is not taken for a float"),
    (r"Cannot broadcast index shapes", "index_put cannot broadcast its indices"),
    (r"Cannot broadcast symbolic dimension", "the importer cannot broadcast a dynamic size"),
    (r"Mismatched type on argument .*Array<int>", "an attribute must be a constant"),
    (r"int\(\) argument must be .* not '(?:Var|Node)'", "the importer takes a size for a constant"),
    (r"broadcast_to expects the input tensor shape", "a shape cannot be broadcast"),
    (r"_norm: only support float32 and float16", "a norm has no code for its dtype"),
    (r"Mismatched \w+\.strides on argument", "a kernel refuses the strides of its operand"),
    (r"negative value -inf|infinity to BigInt", "an infinite limit is cast to an integer"),
)
NO_FLOAT = r".*expected float32, got (u?int|bool)"
TVM_BY_CULPRIT = (
    (r"^aten\.(addmm|bmm|convolution|mm)\b.*, got float32", "a product is made in float32"),
    (r"^aten\.cum(prod|sum)\b.*expected int64, got", "a scan of integers is not widened"),
    (rf"^aten\.(div|reciprocal)\b{NO_FLOAT}", "a division of integers gives integers"),
    (rf"^aten\.(add|mul|rsub)\b{NO_FLOAT}", "a Python float is cut to an integer"),
    (r"^aten\.(add|rsub)\b[^:]*\(with alpha\).*elements differ", "alpha is ignored"),
    (r"(?s)^aten\.(clamp|hardtanh|max|maximum|relu)\b.*expected nan", "an extreme loses NaN"),
)
TVM_ONNX_BY_CULPRIT = (
    (
        r"^(Einsum|Gemm|MatMul|Reduce\w+) \(empty\): .*elements differ",
        "a reduction of nothing is unwritten",
    ),
    (r"(?s)^(Reduce)?Max\b.*expected -?inf, got -?\d", "an extreme starts from a finite number"),
)
