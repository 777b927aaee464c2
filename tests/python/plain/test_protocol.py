import json
import random
import socket
import unittest

from edgewise_workers.runtime.protocol import Array, Channel, Layout, Result, read_case
from samples import floats


class Framing(unittest.TestCase):
    def setUp(self) -> None:
        self.peer, end = socket.socketpair()
        self.channel = Channel(end.detach())
        self.reader = self.peer.makefile("rb")
        for each in (self.peer, self.reader, self.channel.socket, self.channel.reader):
            self.addCleanup(each.close)

    def read(self) -> tuple[dict[str, object], bytes]:
        header = json.loads(self.reader.readline())
        return header, self.reader.read(header["bytes"])

    def test_payloads_with_newlines_pass_both_ways(self) -> None:
        rng = random.Random(1)
        for _ in range(50):
            payload = bytes(rng.choices(b"\n\0{a\xff", k=rng.randrange(200)))
            self.channel.send("text", payload, name="a")
            header, got = self.read()
            self.assertEqual((header["type"], header["name"], got), ("text", "a", payload))
            self.peer.sendall(json.dumps(header).encode() + b"\n" + payload)
            self.assertEqual(self.channel.receive(), (header, payload))

    def test_the_end_of_the_socket_ends_the_requests(self) -> None:
        self.peer.shutdown(socket.SHUT_WR)
        self.assertIsNone(self.channel.receive())

    def test_a_held_result_precedes_the_next_message(self) -> None:
        self.channel.flush()
        self.channel.send_result(Result([floats(1)], [floats(2, 3)]))
        self.channel.send("compiled")
        header, payload = self.read()
        self.assertEqual(header["inputs"], [{"dtype": "float32", "shape": [2]}])
        self.assertEqual(payload, floats(1, 2, 3).data)
        self.assertEqual(self.read()[0]["type"], "compiled")

    def test_a_message_is_made_fit_for_c(self) -> None:
        self.channel.send_failure("error", " a\0b\udc80 ")
        self.assertEqual(self.read()[0]["message"], "a b?")


class Cases(unittest.TestCase):
    def test_a_case_is_read_with_its_constants_and_layouts(self) -> None:
        layout = {"strides": [2], "offset": 1, "length": 4}
        tensors = [
            {"dtype": "int8", "shape": [1], "span": [0, 1]},
            {"dtype": "int8", "shape": [2], "span": [1, 3], "layout": layout},
        ]
        inputs = [
            {"name": "x0", "dims": [1], "constant": True},
            {"name": "x1", "dims": ["n"], "constant": False},
        ]
        request = {"source": "", "outputs": 1, "inputs": inputs, "runs": [tensors], "settings": {}}
        case = read_case(request, b"abc")
        [(declared, argument)] = case.arguments(0)
        self.assertEqual((declared.name, argument.array.data), ("x1", b"bc"))
        self.assertEqual(argument.layout, Layout([2], 1, 4))
        after = case.inputs_after(0, [Array("int8", (2,), b"yz")])
        self.assertEqual([each.data for each in after], [b"a", b"yz"])
