import unittest

import onnx
from edgewise_workers.reproducer.layout import STYLES, WIDTH
from edgewise_workers.reproducer.onnx_text import model_lines

VALUES = ", ".join(["1.0", "-0.0", "0.0", "-10.0", "2.05", "1e+20", "-inf", "16777216.0"] * 8)
NODES = [f"v{at + 1} = Transpose<perm = [0]>(v{at})" for at in range(20)]
SOURCE = "\n".join(
    [
        '<ir_version: 9, opset_import: ["" : 20]>',
        "main (float[64] v0) => (float[64] y0)",
        f"    <float[64] c0 = {{{VALUES}}},",
        "     float c1 = {-0.0}>",
        "{",
        *(f"    {node}" for node in (*NODES, "v21 = Clip(v20, , c1)", "y0 = Add(v21, c0)")),
        "}",
    ]
)


class Text(unittest.TestCase):
    def test_every_layout_is_the_same_model(self) -> None:
        wanted = onnx.parser.parse_model(SOURCE).SerializeToString()
        for style in (each for each in STYLES if not each.attaches_model):
            scope, lines = {"onnx": onnx}, model_lines(SOURCE, style)
            exec("\n".join(lines), scope)
            self.assertEqual(scope["model"].SerializeToString(), wanted)
            if style.longest_data > 1:
                self.assertLessEqual(max(map(len, lines)), WIDTH)
