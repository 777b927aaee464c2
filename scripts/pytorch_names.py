"""Usage: pytorch_names.py >corpus/case/pytorch_names.txt, in a Python that has the pinned PyTorch.

Lists what PyTorch has, whether or not the language has it: corpus/case/pytorch_names.h.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

import torch

KINDS = {
    "Tensor": "tensor",
    "List[Tensor]": "tensors",
    "List[Optional[Tensor]]": "tensors",
    "number": "number",
    "float": "number",
    "int": "int",
    "bool": "bool",
    "str": "word",
    "List[int]": "list",
    "List[float]": "list",
    "List[bool]": "list",
    "List[number]": "list",
}
REASONS = {
    "random": r"^(rand|seed|manual_seed|bernoulli|multinomial|normal|uniform|poisson$|binomial)"
    r"|^(exponential|geometric|cauchy|log_normal|gumbel|fractional_max|Generator)",
    "complex": r"fft|complex|stft|^(imag|angle|polar|cfloat|cdouble|chalf|conj_physical)",
    "quantization": r"quant|^(q_|qscheme|int_repr|fbgemm|qu?int\d)",
    "control": r"^(cond|while_loop|is_nonzero)$",
}
MODULES = [torch, torch.Tensor, torch.nn.functional, torch.linalg, torch.special, torch.fft]


def argument_text(argument: Any) -> str:
    written = str(argument.real_type)
    nullable = written.startswith("Optional[")
    kind = KINDS.get(written[9:-1] if nullable else written, "other")
    kind = "ints" if kind == "list" and argument.N else kind
    default = str(argument.default_value).replace(" ", "")
    return f"{argument.name}:{kind}{'?' * nullable}{f'={default}' * argument.has_default_value()}"


def schema_lines() -> Iterator[str]:
    for qualified in torch._C._dispatch_get_all_op_names():
        space, _, whole = qualified.partition("::")
        name, _, overload = whole.partition(".")
        if space != "aten":
            continue
        operator = getattr(getattr(torch.ops.aten, name), overload or "default")
        arguments = operator._schema.arguments
        if any(each.is_out for each in arguments):
            continue
        words = [
            f"{name}.{overload or 'default'}",
            "core" if torch.Tag.core in operator.tags else "-",
        ]
        words += [argument_text(each) for each in arguments if not each.kwarg_only]
        keywords = [argument_text(each) for each in arguments if each.kwarg_only]
        yield " ".join(words + ["*"] * bool(keywords) + keywords)


def name_lines(schemas: list[str]) -> Iterator[str]:
    names = {name for module in MODULES for name in dir(module) if not name.startswith("_")}
    for name in sorted(names | {line.partition(".")[0] for line in schemas}):
        reasons = [reason for reason, pattern in REASONS.items() if re.search(pattern, name)]
        if reasons or name in names:
            yield " ".join([name, *reasons[:1]])


def main() -> None:
    schemas = sorted(schema_lines())
    print(
        f"# Written by scripts/pytorch_names.py from PyTorch {torch.__version__.partition('+')[0]}."
    )
    print(*name_lines(schemas), *schemas, sep="\n")


main()
