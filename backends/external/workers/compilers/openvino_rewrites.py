"""Which of OpenVINO's transformations have changed a model, and what it has compiled it to."""

from __future__ import annotations

import contextlib
import os
import re
import tempfile
from collections.abc import Iterator
from typing import Any

from ..frontends.onnx_operators import operators
from ..hooks import fired
from .openvino_names import FUSIONS, NODES, PASSES, PRIMITIVES, UNINFORMATIVE
from .rewrite_lists import by_reason

PROFILE = "OV_ENABLE_PROFILE_PASS"
# A line of the profile has a pass, its manager, its time, and whether it changed the model.
# Those of a manager without a name are the steps of another pass.
PASS_LINE = re.compile(r"(?m)^t;(?:[\w:]*::)?(\w+);(?!UnnamedManager)[^;\n]*;\d+;([01])$")
# Some groups of matchers have no name, and are known by the pass before them.
UNNAMED = ("GraphRewrite", "unnamed")
GROUP_AFTER = {
    "ConcatToBroadcast": "TransposeSinking",
    "ConvToBinaryConv": "EarlyDecompositions",
    "FakeQuantizeFusions": "ReverseInputChannelsFusion",
    "TokenizeMLPSeqSnippets": "TokenizeSnippets",
}
# What a primitive's name says of the processor, and last of the element type.
PRIMITIVE_DETAILS = re.compile(r"_(sse42|avx\d*|amx|uni|any|[^_]+$)")


def list_rewrites() -> dict[str, dict[str, str]]:
    lists = {"pass": PASSES, "fusion": FUSIONS, "node": NODES, "primitive": PRIMITIVES}
    return {kind: by_reason(names) for kind, names in lists.items()} | operators()


def changing_passes(profile: str) -> set[str]:
    names, previous = set(), ""
    for name, changed in PASS_LINE.findall(profile):
        if changed == "1":
            names.add(GROUP_AFTER.get(previous, name) if name in UNNAMED else name)
        previous = name
    return names - {*UNINFORMATIVE.split(), *UNNAMED}


def types_in(model: Any) -> set[str]:
    return {node.get_type_name() for node in model.get_ops()}


def fused_operators(model: Any) -> set[str]:
    """The profile does not name the members of CommonFusions, so see what they make of a copy."""
    from openvino._offline_transformations import apply_moc_transformations

    copy = model.clone()
    apply_moc_transformations(copy, True)
    return (types_in(copy) - types_in(model)) & by_reason(FUSIONS).keys()


@contextlib.contextmanager
def profiling_to(path: str) -> Iterator[None]:
    """Profiling also prints, which would push a crash's last words out of its message."""
    output = os.dup(1)
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), 1)
    os.environ[PROFILE] = path
    try:
        yield
    finally:
        del os.environ[PROFILE]
        os.dup2(output, 1)
        os.close(output)


@contextlib.contextmanager
def watch_passes(model: Any) -> Iterator[None]:
    """The profile has no name in any folder, so that a crash leaves nothing behind."""
    with tempfile.TemporaryFile("r", errors="replace") as profile:
        try:
            with profiling_to(f"/proc/self/fd/{profile.fileno()}"):
                yield
        finally:
            names = changing_passes(profile.read())
            for name in names:
                fired(name, "pass")
    if "CommonFusions" in names:
        with contextlib.suppress(RuntimeError):
            for name in fused_operators(model):
                fired(name, "fusion")


def report_nodes(compiled: Any) -> None:
    with contextlib.suppress(RuntimeError):  # a device need not describe its graph
        for node in compiled.get_runtime_model().get_ops():
            facts = node.get_rt_info()
            fired(facts["layerType"].astype(str), "node")
            primitive = PRIMITIVE_DETAILS.sub("", facts["primitiveType"].astype(str))
            if primitive not in ("unknown", "undef"):
                fired(primitive, "primitive")
