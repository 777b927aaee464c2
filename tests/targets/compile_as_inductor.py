"""Usage: compile_as_inductor.py KERNELS.py...

Inductor copies a user-defined kernel's source, and what it calls, under imports of its own. This
compiles each such copy for a GPU that need not be there.
"""

import runpy
import sys
from pathlib import Path

import triton
from torch._inductor.codegen.triton import TritonKernel
from torch._inductor.codegen.wrapper import (
    user_defined_triton_kernel_transitive_closure_source_code,
)
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource


def compile_copies(path: Path) -> None:
    kernels = runpy.run_path(str(path))["KERNELS"]
    assert kernels, f"{path} has no kernel"
    for kernel, types in kernels:
        copy = path.with_name(f"{path.stem}-{kernel.__name__}.py")
        source = user_defined_triton_kernel_transitive_closure_source_code(kernel)
        copy.write_text(f"{TritonKernel.gen_common_triton_imports()}\n@triton.jit\n{source}")
        copied = runpy.run_path(str(copy))[kernel.__name__]
        signature = dict(zip(copied.arg_names, types.split(), strict=True))
        triton.compile(ASTSource(copied, signature), GPUTarget("cuda", 90, 32), {"num_warps": 1})


for argument in sys.argv[1:]:
    compile_copies(Path(argument))
