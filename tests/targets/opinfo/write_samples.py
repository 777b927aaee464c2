"""Usage: write_samples.py FOLDER

Writes PyTorch's own OpInfo samples as cases, with the outputs of eager PyTorch: a folder for each
OpInfo, with a file `skipped.txt` that gives the reason for each sample that is no case.
Folders named aten.* hold the calls of aten that the samples make.
"""

import json
import math
import sys
import warnings
from collections import Counter
from contextlib import suppress
from itertools import islice
from pathlib import Path

import torch
import torch.nn.functional as F
from torch.testing._internal.common_methods_invocations import op_db
from torch.utils._python_dispatch import TorchDispatchMode

DTYPES = [torch.float32, torch.int64, torch.bool, torch.float16, torch.float64, torch.uint8]
KNOWN_DTYPES = [*DTYPES, torch.int8, torch.int16, torch.int32, torch.bfloat16]
MOST_ELEMENTS = 20_000
SYMBOLS = {
    "__radd__": "+",
    "__rsub__": "-",
    "__rmul__": "*",
    "__rdiv__": "/",
    "__rmod__": "%",
    "__rpow__": "**",
    "__rmatmul__": "@",
    "__rand__": "&",
    "__ror__": "|",
    "__rxor__": "^",
}


class SkipError(Exception):
    pass


def dtype_name(dtype):
    if dtype not in KNOWN_DTYPES:
        raise SkipError(f"the dtype {dtype}")
    return str(dtype).removeprefix("torch.")


def stored(tensor):
    if not isinstance(tensor, torch.Tensor) or tensor.layout != torch.strided:
        raise SkipError("a result or an operand that is no dense tensor")
    if tensor.numel() > MOST_ELEMENTS or tensor.dim() > 8:
        raise SkipError("a large tensor")
    dtype_name(tensor.dtype)
    data = [
        str(each)
        if not math.isfinite(each) or (isinstance(each, int) and abs(each) >= 2**53)
        else each
        for each in tensor.detach().flatten().tolist()
    ]
    return {"dtype": dtype_name(tensor.dtype), "shape": list(tensor.shape), "data": data}


class Writer:
    """Turns arguments into text, and their tensors into inputs."""

    def __init__(self):
        self.inputs = {}

    def text(self, value):
        if isinstance(value, torch.Tensor):
            stored(value)
            name = f"x{len(self.inputs)}"
            self.inputs[name] = value.detach().clone(memory_format=torch.contiguous_format)
            return name
        if isinstance(value, (list, tuple)):
            items = ", ".join(self.text(each) for each in value)
            return (
                f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
            )
        if isinstance(value, float) and not math.isfinite(value):
            return f"float('{value}')"
        if isinstance(value, torch.dtype):
            return f"torch.{dtype_name(value)}"
        if isinstance(value, torch.device):
            return repr(value.type)
        if value is None or isinstance(
            value, (bool, int, float, str, torch.memory_format, torch.layout)
        ):
            return repr(value)
        raise SkipError(f"an argument of type {type(value).__name__}")

    def texts(self, args, kwargs):
        positional = [self.text(each) for each in args]
        return positional + [f"{key}={self.text(value)}" for key, value in kwargs.items()]

    def call(self, name, sample):
        first, *rest = self.texts([sample.input, *sample.args], sample.kwargs)
        if name in SYMBOLS:
            return f"({rest[0]}) {SYMBOLS[name]} {first}"
        if name.startswith("nn.functional.embedding"):
            first, rest[0] = rest[0], first
        if name.startswith("nn.functional."):
            return f"F.{name.removeprefix('nn.functional.')}({', '.join([first, *rest])})"
        if name in ("einsum", "where"):
            order = [rest[0], first, *rest[1:]]
            return f"torch.{name}({', '.join(order)})"
        if "." in name or (callable(getattr(torch, name, None)) and name not in ("float", "int")):
            return f"torch.{name}({', '.join([first, *rest])})"
        if not hasattr(torch.Tensor, name):
            return f"torch.ops.aten.{name}({', '.join([first, *rest])})"
        is_method = callable(getattr(torch.Tensor, name))
        return f"{first}.{name}({', '.join(rest)})" if is_method else f"{first}.{name}"


def run_eagerly(line, inputs):
    names = {name: tensor.clone() for name, tensor in inputs.items()}
    try:
        return eval(line, {"torch": torch, "F": F}, names), names
    except Exception as error:
        raise SkipError("eager PyTorch refuses it as written") from error


def case_of(writer, call):
    result, after = run_eagerly(call, writer.inputs)
    outputs, program = [result], [f"return {call}"]
    if isinstance(result, (list, tuple)) and result:
        names = ", ".join(f"y{at}" for at in range(len(result)))
        outputs, program = result, [f"{names}, = {call}", f"return {names}"]
    before = {name: stored(tensor) for name, tensor in writer.inputs.items()}
    run = {"inputs": before, "outputs": [stored(each) for each in outputs]}
    run["mutated"] = {
        name: stored(after[name]) for name in before if stored(after[name]) != before[name]
    }
    declarations = [f"{name}: {each['dtype']}{each['shape']}" for name, each in before.items()]
    return {"edgewise": 1, "inputs": declarations, "program": program, "runs": [run]}


def write_samples(info, folder):
    folder.mkdir(parents=True, exist_ok=True)
    skipped = []
    for dtype in [each for each in DTYPES if each in info.supported_dtypes("cpu")]:
        torch.manual_seed(0)
        for number, sample in enumerate(info.sample_inputs("cpu", dtype)):
            try:
                writer = Writer()
                case = case_of(writer, writer.call(info.name, sample))
                (folder / f"{dtype_name(dtype)}-{number}.json").write_text(json.dumps(case))
            except SkipError as reason:
                skipped.append(f"{reason}\n")
    (folder / "skipped.txt").write_text("".join(skipped))


class AtenRecorder(TorchDispatchMode):
    """Writes the first few calls of each overload of aten as cases, spelled as a graph has them."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.counts = Counter()
        self.source = ""

    def __torch_dispatch__(self, operator, _types, args=(), kwargs=None):
        name = str(operator)
        self.counts[name, self.source] += 1
        if (
            name.startswith("aten.")
            and self.counts[name, self.source] <= 4
            and self.counts[name] < 24
        ):
            self.record(name, args, kwargs or {})
        return operator(*args, **(kwargs or {}))

    def record(self, name, args, kwargs):
        folder = self.folder / f"aten.{name.removeprefix('aten.').replace('.', '-')}"
        writer = Writer()
        with suppress(SkipError):
            case = case_of(writer, f"torch.ops.{name}({', '.join(writer.texts(args, kwargs))})")
            self.counts[name] += 1
            folder.mkdir(exist_ok=True)
            (folder / "skipped.txt").touch()
            (folder / f"{self.counts[name]}.json").write_text(json.dumps(case))

    def watch(self, info):
        """The calls that its samples make, forwards and backwards."""
        dtype = torch.float32 if torch.float32 in info.supported_dtypes("cpu") else torch.int64
        self.source = info.name
        torch.manual_seed(0)
        needs_gradient = info.supports_autograd and dtype == torch.float32
        for sample in islice(
            info.sample_inputs("cpu", dtype, requires_grad=needs_gradient), 0, 24, 3
        ):
            with suppress(Exception), self:
                result = info.op(sample.input, *sample.args, **sample.kwargs)
                (result if isinstance(result, torch.Tensor) else result[0]).sum().backward()


def main():
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    recorder = AtenRecorder(Path(sys.argv[1]))
    for info in op_db:
        variant = f"-{info.variant_test_name}" if info.variant_test_name else ""
        write_samples(info, Path(sys.argv[1]) / f"{info.name}{variant}")
        recorder.watch(info)


main()
