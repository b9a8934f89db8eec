#!/usr/bin/env python3
"""Measure `rostf test` with ten cases against the same template with one case.

Each case deploys the template in another region, so no two cases have the same work.
"""

import argparse
import json
import os
import statistics
import tempfile
from pathlib import Path

from check import Program, race

REGIONS = [
    "cn-hangzhou",
    "cn-shanghai",
    "cn-beijing",
    "cn-shenzhen",
    "cn-qingdao",
    "cn-chengdu",
    "cn-hongkong",
    "cn-zhangjiakou",
    "cn-huhehaote",
    "cn-guangzhou",
]


def write_test(template: Path, count: int, folder: Path) -> Path:
    cases = {region: {"region": region} for region in REGIONS[:count]}
    path = folder / f"{count}.test.yml"
    path.write_text(json.dumps({"template": str(template.resolve()), "cases": cases}))
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("templates", type=Path, nargs="+", help="templates that rehearse")
    parser.add_argument("--schema", type=Path, help="simulate with this schema only")
    parser.add_argument("--rostf", type=Path, default=Path("target/release/rostf"))
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    flags = ["--schema", str(options.schema)] if options.schema else []
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()

    rows = []
    for template in options.templates:
        with tempfile.TemporaryDirectory() as folder:
            tests = [write_test(template, count, Path(folder)) for count in (1, len(REGIONS))]
            commands = [[str(options.rostf), "test", str(test), *flags] for test in tests]
            one, ten = race([Program(words) for words in commands], options.rounds)
        each = (ten.cpu - one.cpu) / (len(REGIONS) - 1)
        # Ten cases cannot end sooner than their CPU time divided among all cores.
        floor = ten.cpu / (cores or 1) / one.wall
        rows.append((one.wall, ten.wall, one.cpu - each, each, ten.wall / one.wall, floor))

    print(f"Medians over {len(rows)} templates, on {cores} cores")
    names = (
        "one case, wall s",
        "ten cases, wall s",
        "shared work, CPU s",
        "each case, CPU s",
        "ten / one",
        "ten / one, if no core were idle",
    )
    for name, column in zip(names, zip(*rows, strict=True), strict=True):
        print(f"{name:32}{statistics.median(column):8.2f}")


if __name__ == "__main__":
    main()
