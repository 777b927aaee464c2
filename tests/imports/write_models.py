"""Writes small ONNX models into the working folder. A `?` stands for random weights."""

import re

import numpy as np
import onnx
import onnx.parser

MODELS = {
    "attention": """<ir_version: 8, opset_import: ["" : 14]>
        g (int64[batch, length] ids, int64[batch, length] mask) => (float[batch, length, 4] y)
        <float[7, 4] table = ?, float[4, 4] w = ?, int64[1] zero = {0}, int64[1] one = {1},
         int64[1] two = {2}, int64[2] heads = {2, 2}, int64[2] outer = {1, 2}, float low = {-9.0}>
        {
            x = Gather(table, ids)
            sizes = Shape(x)
            lead = Slice(sizes, zero, two)
            split = Concat<axis = 0>(lead, heads)
            projected = MatMul(x, w)
            parts = Reshape(projected, split)
            q = Transpose<perm = [0, 2, 1, 3]>(parts)
            k = Transpose<perm = [0, 2, 3, 1]>(parts)
            scores = MatMul(q, k)
            kept = Cast<to = 9>(mask)
            wide = Unsqueeze(kept, outer)
            masked = Where(wide, scores, low)
            shares = Softmax(masked)
            mixed = MatMul(shares, q)
            joined = Transpose<perm = [0, 2, 1, 3]>(mixed)
            y = Reshape(joined, sizes)
        }""",
    "convolutions": """<ir_version: 7, opset_import: ["" : 12]>
        g (float[n, 2, 7, 6] image) => (float[n, 12] y)
        <float[3, 2, 2, 3] w = ?, float[3] b = ?>
        {
            c = Conv<auto_pad = "SAME_UPPER", strides = [2, 2]>(image, w, b)
            r = HardSigmoid(c)
            p = AveragePool<kernel_shape = [2, 2], pads = [0, 1, 0, 0], strides = [2, 2]>(r)
            s = Softmax<axis = 1>(p)
            y = Flatten(s)
        }""",
    "functions": """<ir_version: 10, opset_import: ["" : 21]>
        g (float[2, 4, 3] x) => (float[2, 4, 3] y, float[2, 1, 4, 2] states)
        <float[4] scale = ?, float[4] bias = ?, float[1, 8, 3] w = ?, float[1, 8, 2] r = ?>
        {
            y = GroupNormalization<num_groups = 2>(x, scale, bias)
            states = LSTM<hidden_size = 2>(x, w, r)
        }""",
    "sizes": """<ir_version: 8, opset_import: ["" : 14]>
        g (float[rows, columns] x) => (float[?] flat, float[?, ?] ones) <float zero = {0.0}>
        {
            sizes = Shape(x)
            count = ReduceProd(sizes)
            flat = Reshape(x, count)
            positive = Greater(x, zero)
            places = NonZero(positive)
            found = Shape(places)
            ones = ConstantOfShape(found)
        }""",
    "determinant": """<ir_version: 8, opset_import: ["" : 14]>
        g (float[2, 2] x) => (float y) { y = Det(x) }""",
}


def with_weights(match):
    count = np.prod([int(size) for size in match[2].split(",")])
    return f"{match[1]}{{{', '.join(map(str, random.normal(size=count).round(4)))}}}"


random = np.random.default_rng(0)
for name, text in MODELS.items():
    filled = re.sub(r"(\[([\d, ]+)\] \w+ = )\?", with_weights, text)
    onnx.save(onnx.parser.parse_model(filled), f"{name}.onnx")
