"""Has Hatchling put the program into the wheel, under edgewise/prefix/."""

import re
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The first glibc that reads packed relocations, which a program asks for by this name.
PACKED_RELOCATIONS = ("GLIBC_ABI_DT_RELR", "GLIBC_2.36")


def platform_tag(prefix: Path) -> str:
    """A wheel is manylinux only if it holds its libraries, and so needs nothing but glibc."""
    platform = sysconfig.get_platform().replace("-", "_")
    libraries = list(prefix.glob("lib/*.so*"))
    if not libraries:
        return platform
    headers = subprocess.check_output(
        ["objdump", "-p", prefix / "bin/edgewise", *libraries], text=True
    )
    minors = re.findall(r"GLIBC_2\.(\d+)", headers.replace(*PACKED_RELOCATIONS))
    return platform.replace("linux", f"manylinux_2_{max(map(int, minors))}")


class ProgramHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if sys.platform != "linux":
            sys.exit("edgewise runs only on Linux.")
        if version == "editable":
            sys.exit("edgewise cannot be installed as editable; leave out -e, or use `make`.")
        self.work = tempfile.TemporaryDirectory(prefix="edgewise-wheel-")
        prefix = Path(self.work.name, "prefix")
        if subprocess.call(["bash", "scripts/build-for-wheel", self.work.name], cwd=self.root):
            sys.exit("edgewise could not be built; the cause is above.")
        build_data["force_include"][str(prefix)] = "edgewise/prefix"
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{platform_tag(prefix)}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.work.cleanup()
