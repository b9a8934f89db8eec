#!/usr/bin/env python3
"""Measure how rostf's own CPU time for create, update and delete grows with a stack's size.

The engine's CPU time is not counted. It needs Linux.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

# The most that the CPU time may grow, as a multiple of the growth in resources.
GOAL = 1.2

CONFIGURATION = """\
variable "size" {}
variable "round" {}
variable "password" {}
resource "terraform_data" "item" {
  count = var.size
  input = { name = "item-${count.index}-${var.round}", login = "admin:${var.password}" }
}
output "ids" {
  value = terraform_data.item[*].id
}
"""


def process_cpu(pid: int) -> float:
    """The CPU seconds of a process, without its children. The clock's id is how Linux names it."""
    return time.clock_gettime(~pid << 3 | 2)


@dataclass(frozen=True)
class Bench:
    rostf: str
    scratch: Path

    def prepare(self, engine: Path, transform: str) -> None:
        template = {
            "ROSTemplateFormatVersion": "2015-09-01",
            "Transform": transform,
            "Parameters": {"password": {"Type": "String", "NoEcho": True}},
            "Workspace": {"main.tf": CONFIGURATION},
        }
        (self.scratch / "template.json").write_text(json.dumps(template))
        engines = json.dumps([str(engine)])
        (self.scratch / "rostf.toml").write_text(f"[install]\nengines = {engines}\n")

    def cpu(self, words: list[str]) -> float:
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.scratch),
            "CHECKPOINT_DISABLE": "1",
            "ROSTF_HOME": str(self.scratch / "home"),
            "ROSTF_CACHE": str(self.scratch / "cache"),
            "ROSTF_DOWNLOAD": "none",
        }
        command = [self.rostf, *words, "--yes", "--config", "rostf.toml"]
        log = self.scratch / "log"
        with (
            log.open("w") as output,
            subprocess.Popen(
                command, cwd=self.scratch, env=environment, stdout=output, stderr=output
            ) as process,
        ):
            # The clock of a process can be read after its exit, until its status is collected.
            os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
            seconds = process_cpu(process.pid)
        if process.returncode != 0:
            sys.exit(f"{' '.join(command)} exited {process.returncode}:\n{log.read_text()}")
        return seconds

    def life_cycle(self, size: int) -> dict[str, float]:
        """The update changes every resource."""
        deploy = ["deploy", "template.json", "--name", "scale"]
        deploy += ["-p", f"size={size}", "-p", "password=made-up-password"]
        return {
            "create": self.cpu([*deploy, "-p", "round=1"]),
            "update": self.cpu([*deploy, "-p", "round=2"]),
            "delete": self.cpu(["destroy", "scale"]),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", type=Path, help="a terraform or tofu program, 1.4 or later")
    parser.add_argument("--transform", default="Aliyun::Terraform-v1.5", help="one for the engine")
    parser.add_argument("--rostf", type=Path, default=Path("target/release/rostf"))
    parser.add_argument("--sizes", type=int, nargs=2, default=[100, 1000], metavar="N")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    small, large = options.sizes
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(str(options.rostf.resolve()), Path(scratch))
        bench.prepare(options.engine.resolve(), options.transform)
        print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}\n")
        bench.life_cycle(1)  # makes the database and warms the file cache
        rounds = [(bench.life_cycle(small), bench.life_cycle(large)) for _ in range(options.rounds)]
    print(f"operation{small:>8} ms{large:>8} ms  ratio  goal")
    for operation in rounds[0][0]:
        few, many = (
            statistics.median(each[operation] for each in side) * 1000
            for side in zip(*rounds, strict=True)
        )
        print(f"{operation:9}{few:11.1f}{many:11.1f}{many / few:7.1f}{GOAL * large / small:6.1f}")


if __name__ == "__main__":
    main()
