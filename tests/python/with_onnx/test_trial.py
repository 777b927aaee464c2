import struct
import unittest

from edgewise_workers.frontends import host_onnx
from edgewise_workers.loading import built_in
from edgewise_workers.reproducer.difference import Difference
from edgewise_workers.reproducer.script import NAME, Failure, Script
from edgewise_workers.reproducer.trial import tried
from edgewise_workers.runtime.protocol import Wanted, WantedRun
from samples import SOURCES, floats, vector_case

SOURCE = """<ir_version: 9, opset_import: ["" : 20]>
main (float[1] x0) => (float[1] y0)
{
    y0 = Neg(x0)
}"""


def write(may_quote: bool) -> Script:
    """Only the script that copies the target's calls expects something else than it gets."""
    right = -1 if may_quote else 5
    output = Wanted(floats(right), struct.pack("3d", right, right, 0))
    failure = Failure("wrong-value", "", Difference(0, 0, "value", {0: "2.0"}), 600)
    target = built_in("target_onnxruntime", SOURCES, {})
    wanted = [WantedRun([output], [Wanted(floats(1), b"")])]
    script = Script(SOURCES, target, wanted, failure, may_quote)
    host_onnx.write_script(target, vector_case(SOURCE, 1, [1]), script)
    return script


class Trial(unittest.TestCase):
    def test_the_exact_calls_are_taken_if_the_short_script_passes(self) -> None:
        files, facts = tried(write)
        self.assertIn(b"def open_session(", files[NAME])
        self.assertIn("DESIRED: array([5.]", facts["log"])

    def test_new_memory_is_filled_only_if_the_plain_script_passes(self) -> None:
        def needing_filled_memory(may_quote: bool) -> Script:
            script = write(may_quote)
            script.body.append("assert not np.empty(2**23, np.uint8).all()")
            return script

        script = tried(needing_filled_memory)[0][NAME]
        self.assertIn(b"mallopt", script)
        self.assertNotIn(b"def open_session(", script)
        self.assertNotIn(b"mallopt", tried(lambda _: write(False))[0][NAME])
