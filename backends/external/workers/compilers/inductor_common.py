"""What `inductor` and `aoti` share."""

from __future__ import annotations

import re
import shutil

import torch._functorch.config
import torch._inductor.config

# Generated code raises the bare condition, such as "2 <= 3*u0 + u1" or "Eq(u0, 1)".
FAILED_ASSERTION = r"(?=.*\bu\d)(?=.*(?:[<>=]|\w\())(?:[A-Z][A-Za-z]*\(|[su]\d|[^A-Za-z\n])+"


def start(device: str) -> str | None:
    # A rerun must really compile. Only the C++ compiler's output is reused.
    torch._inductor.config.fx_graph_cache = False
    torch._functorch.config.enable_autograd_cache = False
    torch._inductor.config.compile_threads = 1
    torch._dynamo.config.run_gc_after_compile = False
    if device == "cuda":  # Each worker would spend half a minute on probing the CPU's vectors.
        torch._inductor.config.cpp.vec_isa_ok = False
    compilers = [name for name in torch._inductor.config.cpp.cxx if name]
    if not any(shutil.which(name) for name in compilers):
        return f"Inductor needs the C++ compiler {compilers[0]}; install it, or set CXX"
    return None


def gist(text: str) -> str | None:
    """The C++ compiler's first complaint, or the operator whose tracing or lowering failed."""
    complaint = re.search(r"\berror: (.*)", text)
    if text.startswith("C++ compile error") and complaint:
        return re.sub(r"<.*>", "<...>", complaint[1])
    if re.fullmatch(FAILED_ASSERTION, text):
        return "an assertion on a data-dependent size fails at run time"
    traced = re.search(r"FX node with fake tensors: call_\w+ (.*?)\(\*.*: got (.*)", text)
    if traced:
        return f"{traced[1]}: {traced[2]}"
    lowered = re.search(r"^\s+target: (\S+)", text, re.MULTILINE)
    return f"{lowered[1]}: {text.splitlines()[0]}" if lowered else None
