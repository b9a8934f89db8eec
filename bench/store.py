#!/usr/bin/env python3
"""Measure how a new store grows while one stack is updated many times with the command line."""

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

# The most that the store may grow between the first measurement and the last.
GOAL = 1.5

CONFIGURATION = """\
variable "round" {}
resource "terraform_data" "item" {
  count = COUNT
  input = "${var.round}-${count.index}"
}
output "round" {
  value = terraform_data.item[0].output
}
"""


@dataclass(frozen=True)
class Bench:
    rostf: str
    scratch: Path

    def prepare(self, engine: Path, transform: str, resources: int) -> None:
        template = {
            "ROSTemplateFormatVersion": "2015-09-01",
            "Transform": transform,
            "Workspace": {"main.tf": CONFIGURATION.replace("COUNT", str(resources))},
        }
        (self.scratch / "template.json").write_text(json.dumps(template))
        (self.scratch / "rostf.toml").write_text(
            f"[install]\nengines = [{json.dumps(str(engine))}]\n"
        )

    def deploy(self, number: int) -> float:
        """Gives every resource a new value, and returns the seconds that this took."""
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.scratch),
            "CHECKPOINT_DISABLE": "1",
            "ROSTF_HOME": str(self.scratch / "home"),
            "ROSTF_CACHE": str(self.scratch / "cache"),
            "ROSTF_CONFIG": str(self.scratch / "rostf.toml"),
            "ROSTF_DOWNLOAD": "none",
        }
        words = [self.rostf, "deploy", "template.json", "--name", "web", "--yes"]
        words += ["--param", f"round={number}", "--format", "json"]
        start = time.perf_counter()
        done = subprocess.run(
            words, cwd=self.scratch, env=environment, capture_output=True, text=True, check=False
        )
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            sys.exit(f"{' '.join(words)} exited {done.returncode}:\n{done.stdout}{done.stderr}")
        if json.loads(done.stdout)["Outputs"][0]["OutputValue"] != f"{number}-0":
            sys.exit(f"update {number} did not take effect:\n{done.stdout}")
        return seconds

    def size(self) -> int:
        """The bytes in all files of the home."""
        paths = (self.scratch / "home").rglob("*")
        return sum(path.stat().st_size for path in paths if path.is_file())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", type=Path, help="a terraform or tofu program")
    parser.add_argument("--transform", default="Aliyun::Terraform-v1.5", help="one for the engine")
    parser.add_argument("--rostf", type=Path, default=Path("target/release/rostf"))
    parser.add_argument("--resources", type=int, default=3, help="how many the stack has")
    parser.add_argument("--step", type=int, default=200, help="updates between two measurements")
    parser.add_argument("--steps", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(str(options.rostf.resolve()), Path(scratch))
        bench.prepare(options.engine.resolve(), options.transform, options.resources)
        bench.deploy(0)
        print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}\n")
        print("updates  store kB  ratio  median s")
        sizes: list[int] = []
        for done in range(0, options.step * options.steps, options.step):
            seconds = [bench.deploy(done + number + 1) for number in range(options.step)]
            sizes.append(bench.size())
            print(
                f"{done + options.step:7}{sizes[-1] / 1000:10.0f}{sizes[-1] / sizes[0]:7.2f}"
                f"{statistics.median(seconds):10.3f}",
                flush=True,
            )
        print(f"\nThe goal is a ratio of at most {GOAL} between 200 and 1,000 updates.")


if __name__ == "__main__":
    main()
