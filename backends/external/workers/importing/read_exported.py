"""A .pt2 file, as torch.export.save writes it."""

from __future__ import annotations

import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch

from .draft import CannotImportError, Check, Draft
from .export_dims import from_exported
from .programs import Program, pick
from .recording import record

COMPILED = "it holds a compiled AOTInductor package, and no exported program"
NO_INPUTS = "it holds no example inputs: set `example_inputs` before torch.export.save"


def load(path: Path) -> Any:
    if not zipfile.is_zipfile(path):
        raise CannotImportError("it is not a .pt2 archive, as torch.export.save writes it")
    with zipfile.ZipFile(path) as archive:
        folders = {part for name in archive.namelist() for part in Path(name).parts[:-1]}
    if "aotinductor" in folders and "models" not in folders:
        raise CannotImportError(COMPILED)
    try:
        with path.open("rb") as file:
            return torch.export.load(file)
    except Exception as error:
        raise CannotImportError(f"torch.export.load refuses it: {error}") from error


def read(start: Mapping[str, Any], check: Check) -> Draft:
    exported = load(Path(start["path"]))
    if exported.example_inputs is None:
        raise CannotImportError(NO_INPUTS)
    args, kwargs = exported.example_inputs
    axes = from_exported(exported, args, kwargs)
    with torch.no_grad():
        try:
            call, _ = record(check, "the exported program", exported.module(), (args, kwargs), axes)
        except Exception as error:
            raise CannotImportError(f"it fails on its example inputs: {error!r}") from error
    return pick([Program(call)], start["pick"])
