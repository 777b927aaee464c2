import unittest

from edgewise_workers.reproducer.specialize import specialize

SOURCE = """
def compile(model, fast, threads):
    if model is None:
        return None
    if threads != "1":
        model = spread(model, threads)
    return build(model, speed=9 if fast == "on" else None, log=None)
"""


class Specialize(unittest.TestCase):
    def test_options_that_only_choose_are_gone(self) -> None:
        source, options = specialize(SOURCE, {"fast": "off", "threads": "1"})
        self.assertEqual(options, {})
        self.assertEqual(
            source,
            "def compile(model):\n    if model is None:\n        return None\n"
            "    return build(model, log=None)",
        )

    def test_an_option_that_is_still_read_stays(self) -> None:
        source, options = specialize(SOURCE, {"fast": "on", "threads": "4"})
        self.assertEqual(options, {"threads": "4"})
        self.assertIn("def compile(model, threads):", source)
        self.assertIn("spread(model, threads)\n    return build(model, speed=9, log=None)", source)
