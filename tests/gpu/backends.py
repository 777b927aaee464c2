"""The backends that the check runs, the most valuable first."""

from __future__ import annotations

import sysconfig
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Backend:
    name: str
    on_gpu: str  # the value of -b
    emulated: str  # the same, in a rehearsal
    weight: int  # its share of the cores, or of the time where they are few
    timeout: int = 60  # seconds for a phase: a hang should show before its step is stopped
    absence: str = ""  # how edgewise says that the machine lacks it; empty if it is required

    def label(self, is_rehearsal: bool) -> str:
        return self.emulated if is_rehearsal else self.on_gpu


def cuda_label() -> str:
    """A machine without the toolkit still has the NVRTC that came with PyTorch."""
    wheels = Path(sysconfig.get_path("purelib"), "nvidia")
    found = sorted(wheels.glob("*/lib/libnvrtc.so.*"))
    return f"cuda:nvrtc={found[-1]}" if found else "cuda"


NO_OPENCL = "there is no OpenCL|OpenCL has no device|no OpenCL device has"
NO_PROVIDER = "No module named 'onnx(runtime)?'|but not CUDAExecutionProvider"

BACKENDS = (
    Backend("aoti-triton", "aoti-triton", "aoti-triton:up-to=export", 3, timeout=180),
    Backend("cuda", cuda_label(), "cuda-emu", 2),
    Backend("triton", "triton:device=cuda", "triton:device=cpu", 3),
    Backend("inductor", "inductor:device=cuda", "inductor", 3, timeout=120),
    Backend("aoti", "aoti:device=cuda", "aoti", 3, timeout=180),
    Backend("opencl", "opencl:device=nvidia", "opencl", 1, absence=NO_OPENCL),
    Backend("onnxruntime", "onnxruntime:provider=CUDA", "onnxruntime", 1, absence=NO_PROVIDER),
)
