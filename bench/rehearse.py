#!/usr/bin/env python3
"""Measure `rostf rehearse` against `init; plan; apply; plan; destroy` by hand.

By hand, the same simulated provider serves its whole schema, as a real one does. Needs PyYAML.
"""

import argparse
import gzip
import json
import platform
import re
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from check import ENVIRONMENT, Timing, children_cpu, workspaces

BY_HAND = (
    ["init"],
    ["plan"],
    ["apply", "-auto-approve"],
    ["plan", "-detailed-exitcode"],
    ["destroy", "-auto-approve"],
)
PSEUDO_PARAMETERS = {
    "StackId": "id",
    "StackName": "rehearsal",
    "Region": "cn-hangzhou",
    "AccountId": "1000000000000001",
    "TenantId": "1000000000000001",
}
# Stands for an invented secret, which a rehearsal does not show.
PASSWORD = "Sim_Pw1abcdef"


@dataclass(frozen=True)
class Bench:
    rostf: Path
    terraform: str
    schema: Path
    environment: dict[str, str]

    def ask(self, *words: str | Path) -> Any:
        command = [self.rostf, *words, "--format", "json"]
        done = subprocess.run(command, env=ENVIRONMENT, capture_output=True, check=False)
        if done.returncode:
            sys.exit(f"{words} failed:\n{done.stderr.decode()}")
        return json.loads(done.stdout)

    def rehearse(self, template: Path) -> tuple[Timing, Any]:
        cpu, start = children_cpu(), time.perf_counter()
        stack = self.ask("rehearse", template, "--schema", self.schema)
        return Timing(time.perf_counter() - start, children_cpu() - cpu), stack

    def by_hand(self, template: Path, stack: Any) -> Timing:
        environment = self.environment | self.variables(template, stack)
        with tempfile.TemporaryDirectory() as folder:
            write_workspace(template, Path(folder))
            cpu, start = children_cpu(), time.perf_counter()
            for words in BY_HAND:
                command = [self.terraform, *words, "-input=false", "-no-color"]
                done = subprocess.run(
                    command, cwd=folder, env=environment, capture_output=True, check=False
                )
                if done.returncode:
                    sys.exit(f"{template}: {words[0]} by hand failed:\n{done.stderr.decode()}")
            return Timing(time.perf_counter() - start, children_cpu() - cpu)

    def variables(self, template: Path, stack: Any) -> dict[str, str]:
        """The values that the rehearsal had."""
        definitions = self.ask("inspect", template).get("Parameters", {})
        values = {f"ALIYUN__{name}": value for name, value in PSEUDO_PARAMETERS.items()}
        for parameter in stack["Parameters"]:
            name, value = parameter["ParameterKey"], parameter["ParameterValue"]
            definition = definitions[name]
            if value == "******":
                value = str(definition.get("Default") or PASSWORD)
            elif definition["Type"] == "CommaDelimitedList":
                value = json.dumps(value.split(","))
            if value or definition.get("Default") == "":
                values[name] = value
        return {f"TF_VAR_{name}": value for name, value in values.items()}


def write_workspace(template: Path, folder: Path) -> None:
    """The template has been checked by then, so its paths are safe."""
    document = yaml.load(template.read_bytes(), Loader=yaml.BaseLoader)
    for name, text in next(workspaces(document)).items():
        if not name.endswith(".debug.tf"):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            # A rehearsal skips the waits of time_sleep, so they are skipped here too.
            (folder / name).write_text(re.sub(r'(_duration\s*=\s*)"\w+"', r'\1"0s"', text))


def install_simulator(rostf: Path, schema: Path, cache: Path, scratch: Path) -> dict[str, str]:
    """Offer `rostf` as each provider of the schema, and give the environment for Terraform."""
    content = schema.read_bytes()
    document = json.loads(gzip.decompress(content) if schema.suffix == ".gz" else content)
    machine = {"x86_64": "amd64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())
    named = re.search(r"\d+\.\d+\.\d+", schema.name)
    version = named[0] if named else "1.0.0"
    for source, script in document["provider_schemas"].items():
        name = source.rpartition("/")[2]
        (scratch / f"{name}.json").write_text(json.dumps(script, separators=(",", ":")))
        for namespace in ("hashicorp", "aliyun"):
            release = f"registry.terraform.io/{namespace}/{name}/{version}/{sys.platform}_{machine}"
            (scratch / "mirror" / release).mkdir(parents=True)
            (scratch / "mirror" / release / f"terraform-provider-{name}").symlink_to(rostf)
    mirrors = (scratch / "mirror", cache / "providers")
    blocks = "".join(f'  filesystem_mirror {{ path = "{mirror}" }}\n' for mirror in mirrors)
    (scratch / "cli.tfrc").write_text(f"provider_installation {{\n{blocks}}}\n")
    return ENVIRONMENT | {
        "ROSTF_SIMULATION": str(scratch),
        "TF_CLI_CONFIG_FILE": str(scratch / "cli.tfrc"),
        "TF_DISABLE_PLUGIN_TLS": "1",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("templates", type=Path, nargs="+", help="templates that rehearse")
    parser.add_argument("--schema", type=Path, required=True)
    parser.add_argument("--rostf", type=Path, default=Path("target/release/rostf"))
    parser.add_argument("--terraform", default="terraform")
    options = parser.parse_args()
    if "ROSTF_CACHE" not in ENVIRONMENT:
        sys.exit("set ROSTF_CACHE: both sides take the providers that stay real from there")
    rostf, cache = options.rostf.resolve(), Path(ENVIRONMENT["ROSTF_CACHE"]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        environment = install_simulator(rostf, options.schema, cache, Path(scratch))
        bench = Bench(rostf, options.terraform, options.schema, environment)
        bench.rehearse(options.templates[0])  # fills the caches
        pairs = []
        # The two take turns, so a busy moment slows them alike.
        for template in options.templates:
            timing, stack = bench.rehearse(template)
            pairs.append((timing, bench.by_hand(template, stack)))
    print(f"Medians over {len(pairs)} templates\n{'':16}{'wall s':>10}{'CPU s':>10}")
    ours, theirs = (
        Timing(statistics.median(t.wall for t in side), statistics.median(t.cpu for t in side))
        for side in zip(*pairs, strict=True)
    )
    for name, timing in (("rostf rehearse", ours), ("by hand", theirs)):
        print(f"{name:16}{timing.wall:10.2f}{timing.cpu:10.2f}")
    print(f"{'ratio':16}{ours.wall / theirs.wall:10.3f}{ours.cpu / theirs.cpu:10.3f}")


if __name__ == "__main__":
    main()
