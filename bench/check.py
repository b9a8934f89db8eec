#!/usr/bin/env python3
"""Measure `rostf check` against `terraform fmt -check`, and how its time grows with size.

With --schema, also measure what a provider's cached schema adds to a check.
Needs PyYAML, which unpacks the templates for Terraform.
"""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import yaml

SIZES_KB = (13, 32, 64, 125, 250, 500)
ENVIRONMENT = {**os.environ, "CHECKPOINT_DISABLE": "1"}

# A child's peak memory starts at its parent's size, so a bare interpreter does the asking.
PEAK_MEMORY = """
import os, sys
quiet = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_WRONLY, 0) for fd in (1, 2)]
pid = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
print(os.wait4(pid, 0)[2].ru_maxrss)
"""

HEAD = """\
ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
"""

UNIT = """\
    variable "size_N" {
      type        = number
      default     = 2
      description = "{\\"Label\\": \\"Size N\\", \\"MinValue\\": 1}"
    }
    resource "random_pet" "pet_N" {
      length  = var.size_N
      keepers = { for name in ["a", "b"] : name => "${upper(name)}-${var.size_N}" }
    }
    output "pet_N" {
      value = random_pet.pet_N.id
    }
"""


@dataclass(frozen=True)
class Program:
    words: list[str]
    good_exits: tuple[int, ...] = (0,)


@dataclass(frozen=True)
class Timing:
    wall: float
    cpu: float


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(program: Program) -> Timing:
    cpu, start = children_cpu(), time.perf_counter()
    done = subprocess.run(program.words, env=ENVIRONMENT, capture_output=True, check=False)
    timing = Timing(time.perf_counter() - start, children_cpu() - cpu)
    if done.returncode not in program.good_exits:
        said = (done.stdout + done.stderr).decode(errors="replace")
        sys.exit(f"{' '.join(program.words)} exited {done.returncode}:\n{said}")
    return timing


def race(programs: list[Program], rounds: int) -> list[Timing]:
    """Median timings. The programs take turns, so a busy moment slows them all alike."""
    table = [[run(program) for program in programs] for _ in range(rounds + 1)]
    return [
        Timing(statistics.median(t.wall for t in runs), statistics.median(t.cpu for t in runs))
        for runs in zip(*table[1:], strict=True)  # the first round warms the file cache
    ]


def peak_megabytes(program: Program) -> float:
    words = [sys.executable, "-I", "-S", "-c", PEAK_MEMORY, *program.words]
    peak = int(subprocess.check_output(words, env=ENVIRONMENT))
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def workspaces(node: object) -> Iterator[dict[str, str]]:
    """Every Workspace in a document, nested templates included."""
    if isinstance(node, dict):
        if "Transform" in node and isinstance(node.get("Workspace"), dict):
            yield node["Workspace"]
        else:
            for child in node.values():
                yield from workspaces(child)


def template_files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        if path.suffix in (".yml", ".yaml", ".json") and b"Workspace" in path.read_bytes():
            yield path


def unpack(templates: Path, into: Path) -> int:
    """Write each Workspace as a Terraform folder, and count the folders."""
    count = 0
    for template in template_files(templates):
        for workspace in workspaces(yaml.load(template.read_bytes(), Loader=yaml.BaseLoader)):
            count += 1
            folder = (into / str(count)).resolve()
            for name, content in workspace.items():
                path = (folder / name).resolve()
                if not path.is_relative_to(folder):
                    sys.exit(f"{template}: {name} lies outside its Workspace")
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.encode())
    return count


def compare(rostf: str, terraform: str, templates: Path, scratch: Path, rounds: int) -> None:
    count = unpack(templates, scratch)
    if not count:
        sys.exit(f"{templates} holds no Terraform-type template")
    ours = Program([rostf, "check", str(templates)])
    # Exit status 3 only says that some file is not formatted.
    theirs = Program([terraform, "fmt", "-check", "-recursive", str(scratch)], (0, 3))
    check, fmt = race([ours, theirs], rounds)
    version = subprocess.check_output([terraform, "version"], env=ENVIRONMENT, text=True)
    print(f"{count} templates, {len(list(scratch.rglob('*.tf')))} .tf files, {rounds} rounds")
    print(f"{version.splitlines()[0]}, {os.cpu_count()} cores\n")
    print(f"{'':16}{'wall ms':>10}{'CPU ms':>10}{'peak MB':>10}")
    for name, timing, program in (("rostf check", check, ours), ("terraform fmt", fmt, theirs)):
        memory = peak_megabytes(program)
        print(f"{name:16}{timing.wall * 1e3:10.1f}{timing.cpu * 1e3:10.1f}{memory:10.1f}")
    print(f"{'ratio':16}{check.wall / fmt.wall:10.3f}{check.cpu / fmt.cpu:10.3f}")


def with_schema(rostf: str, templates: Path, schema: Path, rounds: int) -> None:
    """The round that `race` leaves out fills the schema's cache."""

    def timings(path: Path, rounds: int) -> list[Timing]:
        plain = [rostf, "check", str(path)]
        # A template may use what the schema lacks.
        return race([Program(plain), Program([*plain, "--schema", str(schema)], (0, 1))], rounds)

    def row(name: str, plain: Timing, full: Timing) -> None:
        ratios = f"{full.wall / plain.wall:12.2f}{full.cpu / plain.cpu:11.2f}"
        print(f"{name:16}{plain.wall * 1e3:10.1f}{full.wall * 1e3:11.1f}{ratios}")

    singly = [timings(path, max(3, rounds // 2)) for path in template_files(templates)]
    singly.sort(key=lambda pair: pair[1].wall / pair[0].wall)
    print(f"\nWith the cached schema {schema.name} (the aim is a ratio of 2 or less)\n")
    print(f"{'':16}{'plain ms':>10}{'schema ms':>11}{'wall ratio':>12}{'CPU ratio':>11}")
    row("all at once", *timings(templates, rounds))
    row("median template", *singly[len(singly) // 2])
    row("worst template", *singly[-1])


def generate(size: int) -> str:
    """A valid template of nearly `size` bytes, and of one unit at least."""
    units = max(1, (size - len(HEAD)) // len(UNIT.replace("N", "0000")))
    return HEAD + "".join(UNIT.replace("N", f"{number:04}") for number in range(units))


def scale(rostf: str, scratch: Path, rounds: int) -> None:
    programs = []
    for size in (0, *SIZES_KB):
        path = scratch / f"{size}.yml"
        path.write_text(generate(size * 1000))
        programs.append(Program([rostf, "check", str(path)]))
    fixed, *timings = race(programs, rounds)
    print(f"\nOne template (the smallest takes {fixed.wall * 1e3:.1f} ms, left out of the rate)\n")
    print(f"{'KB':>6}{'wall ms':>10}{'ms/100 KB':>12}")
    for size, timing in zip(SIZES_KB, timings, strict=True):
        print(f"{size:6}{timing.wall * 1e3:10.1f}{(timing.wall - fixed.wall) * 1e5 / size:12.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("templates", type=Path, help="a folder of valid templates")
    parser.add_argument("--rostf", default="target/release/rostf")
    parser.add_argument("--terraform", default="terraform")
    parser.add_argument("--schema", type=Path, help="a schema of the templates' provider")
    parser.add_argument("--rounds", type=int, default=20)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        compare(options.rostf, options.terraform, options.templates, Path(scratch), options.rounds)
        if options.schema:
            ENVIRONMENT["ROSTF_CACHE"] = str(Path(scratch) / "cache")
            with_schema(options.rostf, options.templates, options.schema, options.rounds)
        scale(options.rostf, Path(scratch), options.rounds)


if __name__ == "__main__":
    main()
