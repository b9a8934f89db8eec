#!/usr/bin/env python3
"""Measure the CPU time of a cold release build of each checkout, and compare it with the first.

Downloading the crates is not counted.
"""

import argparse
import os
import resource
import subprocess
import tempfile
import time
from pathlib import Path


def build(checkout: Path, target: Path) -> tuple[float, float]:
    """Build into the new folder `target`. Return the CPU and wall time in seconds."""
    # An empty wrapper turns off a compiler cache such as sccache.
    environment = {**os.environ, "CARGO_TARGET_DIR": str(target), "RUSTC_WRAPPER": ""}
    target.mkdir(parents=True)
    subprocess.run(["cargo", "fetch", "--locked"], cwd=checkout, check=True)
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    command = ["cargo", "build", "--release", "--locked", "--quiet", "--timings"]
    subprocess.run(command, cwd=checkout, env=environment, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return cpu, time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", type=Path, nargs="*", default=[Path()], metavar="CHECKOUT")
    parser.add_argument("--keep", type=Path, help="keep the target folders in KEEP/1, KEEP/2, ...")
    options = parser.parse_args()
    print(f"{'CPU s':>8}{'wall s':>8}{'ratio':>8}{'binary MB':>11}  checkout", flush=True)
    first_cpu = None
    with tempfile.TemporaryDirectory() as scratch:
        for number, checkout in enumerate(options.checkouts, start=1):
            target = Path(options.keep or scratch, str(number)).absolute()
            cpu, wall = build(checkout, target)
            first_cpu = first_cpu or cpu
            size = (target / "release/rostf").stat().st_size / 1e6
            print(
                f"{cpu:8.0f}{wall:8.0f}{cpu / first_cpu:8.2f}{size:11.1f}  {checkout}", flush=True
            )


if __name__ == "__main__":
    main()
