"""Trials of an ONNX model and its parts on a target, judged by ONNX's reference evaluator."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .culprit import Localization
from .onnx_part import EvaluatedModel
from .symptoms import Symptom, symptom_of


@dataclass
class Trials:
    localization: Localization
    whole: EvaluatedModel
    counts: Callable[[Symptom], bool]  # whether a symptom may be the failure that is looked for

    def results_of(self, model: Any) -> list[Any]:
        target, ports = self.localization.target, model.graph.input
        compiled = target.compile(model)
        given = [{port.name: run[port.name].copy() for port in ports} for run in self.whole.runs]
        return [each for inputs in given for each in target.run(compiled, inputs)]

    def wanted_of(self, model: Any) -> list[Any]:
        return [run[port.name] for run in self.whole.runs for port in model.graph.output]

    def symptom_in(self, model: Any) -> Symptom | None:
        if not model.graph.output:
            return None
        return symptom_of(lambda: self.results_of(model), self.wanted_of(model))

    @cached_property
    def symptom(self) -> Symptom | None:
        """That of the whole model."""
        return self.symptom_in(self.whole.model)

    def shows_in(self, model: Any) -> bool:
        symptom = self.symptom if model is self.whole.model else self.symptom_in(model)
        return symptom is not None and self.counts(symptom)

    def is_cured_by(self, changed: Any) -> bool:
        """Another error may hide the failure, so a change that brings one cures nothing."""
        if changed == self.whole.model or not self.shows_in(self.whole.model):
            return False
        symptom = self.symptom_in(changed)
        return symptom is None or not (self.counts(symptom) or symptom.kind in ("error", "crash"))
