import unittest

from edgewise_workers.compilers.aoti_sources import complaints_by_model, rearranged

OUTPUT = """\
model_3: In member function 'void run_impl()':
model_3:7:1: error: 'None' was not declared in this scope
model_3:9:1: error: a later one
vec.h: In instantiation of 'T sum(T)':
model_12:4:2:   required from here
vec.h:80:3: error: no match for 'operator+'
model_5:1:1: warning: unused variable
"""


class Sources(unittest.TestCase):
    def test_each_model_gets_its_first_error_even_from_a_header(self) -> None:
        self.assertEqual(
            complaints_by_model(OUTPUT),
            {
                "model_3": "model_3:7:1: error: 'None' was not declared in this scope",
                "model_12": "vec.h:80:3: error: no match for 'operator+'",
            },
        )

    def test_code_of_another_form_is_left_alone(self) -> None:
        self.assertIsNone(rearranged("model_0", "int main() {}", ""))
