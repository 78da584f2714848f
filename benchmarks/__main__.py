"""Measure `speed`, `accuracy` or single benchmarks of either, and write the figures into docs/results.md."""

import argparse
import importlib
import logging
import pkgutil

from benchmarks import accuracy, results_page, speed
from benchmarks.harness import UnavailableError

KINDS = {"speed": speed, "accuracy": accuracy}


def main() -> None:
    kinds = {
        each.name: kind for kind, package in KINDS.items() for each in pkgutil.iter_modules(package.__path__)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", choices=[*KINDS, *kinds])
    parser.add_argument("--dry", action="store_true", help="print, and leave the docs as they are")
    options = parser.parse_args()
    logging.getLogger("urbanlab").setLevel(logging.ERROR)
    page = results_page.read()
    for name in (name for name in kinds if {name, kinds[name]} & set(options.names)):
        print(f"Measuring {name}", flush=True)
        benchmark = importlib.import_module(f"benchmarks.{kinds[name]}.{name}")
        try:
            results = list(benchmark.measure()) if kinds[name] == "speed" else benchmark.measure()
        except UnavailableError as cause:
            print(f"Skipped, so its earlier figures stand: {cause}.")
            continue
        add = results_page.with_timings if kinds[name] == "speed" else results_page.with_table
        page = add(page if options.dry else results_page.read(), name, benchmark.__doc__, results)
        if kinds[name] == "accuracy":
            print(results_page.block(page, name))
        if not options.dry:
            results_page.write(page)
    if any(kinds.get(name, name) == "speed" for name in options.names):
        print(*(results_page.block(page, part) for part in ("hardware", "timings")), sep="\n\n")


if __name__ == "__main__":
    main()
