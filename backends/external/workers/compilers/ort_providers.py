"""Whether the execution provider that was asked for is the one that runs a model."""

from __future__ import annotations

from typing import Any

import onnxruntime as ort

from . import ort_rewrites
from .ort_common import (
    CPU,
    open_session,
    provider_for,
    providers_of,
    session_options,
    trivial_model,
)

LEFT_TO_THE_CPU = "fallback to CPU EP has been explicitly disabled"
# A provider that takes none of these takes nothing that edgewise emits.
PROBES = ("Neg(x)", "Add(x, x)", "Relu(x)", "MatMul(x, w)", "Softmax(x)")


def nodes_left(model: Any, level: str, provider: str) -> str | None:
    """Says so if the provider does not take every node. ONNX Runtime itself says nothing."""
    if provider == CPU:
        return None
    options, providers = session_options(level), providers_of(provider)
    options.add_session_config_entry("session.disable_cpu_ep_fallback", "1")
    try:
        ort.InferenceSession(model.SerializeToString(), options, providers, enable_fallback=0)
    except Exception as error:
        if LEFT_TO_THE_CPU not in str(error):
            raise
        return f"{provider} leaves nodes to {CPU}"
    return None


def start(level: str, device: str, provider: str = "", **_: str) -> str | None:
    ort_rewrites.watch()
    wanted, available = provider_for(provider, device), ort.get_available_providers()
    if wanted not in available:
        cure = "--python PATH names an environment with another build"
        return f"this ONNX Runtime has {', '.join(available)}, but not {wanted}; {cure}"
    try:
        open_session(trivial_model(), level, wanted)
    except Exception as error:
        return f"{wanted} does not start on this machine: {error}"
    if all(nodes_left(trivial_model(node), level, wanted) for node in PROBES):
        return f"{wanted} takes none of {', '.join(PROBES)}, and would leave every case to the CPU"
    return None
