"""The reference interpreter of the StableHLO specification, as a user's own compiler."""

from edgewise_workers.localize.stablehlo_interpreter import interpreted

TAKES = "stablehlo"


def compile(module):
    return module


def run(compiled, inputs):
    return interpreted(compiled, inputs)
