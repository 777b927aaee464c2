"""The script that a worker's interpreter reads from standard input.

edgewise appends a call of `boot` with the source of every module, so a worker needs no file.
"""

import sys

# Before any other import: the working folder must not supply modules.
if sys.path[0] == "":
    del sys.path[0]

import importlib
import importlib.abc
import importlib.machinery
import importlib.util
import os
import types

PACKAGE = "edgewise_workers"
CHANNEL = 3


def module_name(path: str) -> str:
    return f"{PACKAGE}/{path}".removesuffix(".py").removesuffix("/__init__").replace("/", ".")


class Importer(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Imports the package from sources held in memory, by their paths within it."""

    def __init__(self, files: "dict[str, str]") -> None:
        self.sources = {module_name(path): text for path, text in files.items()}
        self.packages = {module_name(path) for path in files if path.endswith("__init__.py")}

    def find_spec(
        self, fullname: str, path: object, target: object = None
    ) -> "importlib.machinery.ModuleSpec | None":
        if fullname not in self.sources:
            return None
        return importlib.util.spec_from_loader(fullname, self, is_package=fullname in self.packages)

    def exec_module(self, module: types.ModuleType) -> None:
        name = module.__name__
        exec(compile(self.sources[name], f"<{name}>", "exec"), vars(module))


def boot(files: "dict[str, str]", start: "dict[str, object]") -> None:
    os.closerange(CHANNEL + 1, 1024)
    os.set_inheritable(CHANNEL, False)
    # Campaigns run a worker per core.
    for library in ("OMP", "MKL", "OPENBLAS"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    os.environ["TVM_NUM_THREADS"] = "1"
    # Dynamic sizes spend most of a compile in SymPy, which by default remembers 1,000 results.
    os.environ.setdefault("SYMPY_CACHE_SIZE", "50000")
    # Before any target is imported, the user's own too: a campaign must not report home.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    importer = Importer(files)
    sys.meta_path.insert(0, importer)
    server = importlib.import_module(f"{PACKAGE}.{start.get('server', 'serve')}")
    server.serve(CHANNEL, importer.sources, start)
