"""All 149,425 footprints of Paris with its restaurants, stations, streets and shops: one whole command."""

from collections.abc import Iterator

from benchmarks.harness import Timing, run_anew
from benchmarks.inputs.paris import as_options, layers


def measure() -> Iterator[Timing]:
    cost = run_anew("train", "model=footprint_field", *as_options(layers("paris", further=True)))
    yield Timing.of("`footprint_field` with streets and shops, from files to map", cost)
