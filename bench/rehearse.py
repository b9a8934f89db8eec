#!/usr/bin/env python3
"""Measure `rostf rehearse` against running Terraform by hand. Needs PyYAML.

With --schema, the peer is `init; plan; apply; plan; destroy` on the same simulated provider, which
serves its whole schema as a real one does.

With --provider, the rehearsal forwards to that real alicloud provider, and the peer is
`init; validate; plan` with it. Templates that read an alicloud data source are left out, because
Terraform cannot plan them without an account. So are those whose invented values the provider
refuses by hand. Run this in a network namespace of its own.
"""

import argparse
import gzip
import json
import platform
import re
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from check import ENVIRONMENT, Timing, children_cpu, workspaces

SIMULATED_STEPS = (
    ["init"],
    ["plan"],
    ["apply", "-auto-approve"],
    ["plan", "-detailed-exitcode"],
    ["destroy", "-auto-approve"],
)
REAL_STEPS = (["init"], ["validate"], ["plan"])
# With these, the real provider plans without a call to the cloud.
OFFLINE_ACCOUNT = {
    "ALIBABA_CLOUD_ACCESS_KEY_ID": "made-up",
    "ALIBABA_CLOUD_ACCESS_KEY_SECRET": "made-up",
    "ALIBABA_CLOUD_ACCOUNT_ID": "1000000000000001",
    "ALIBABA_CLOUD_ACCOUNT_TYPE": "Domestic",
    "ALIBABA_CLOUD_ECS_METADATA_DISABLED": "true",
    "ALIBABA_CLOUD_REGION": "cn-hangzhou",
}
# A provider refuses to start without these.
HANDSHAKE = {
    "TF_PLUGIN_MAGIC_COOKIE": "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
    "PLUGIN_PROTOCOL_VERSIONS": "5",
}
PSEUDO_PARAMETERS = {
    "StackId": "id",
    "StackName": "rehearsal",
    "Region": "cn-hangzhou",
    "AccountId": "1000000000000001",
    "TenantId": "1000000000000001",
}
# Stands for an invented secret, which a rehearsal does not show.
PASSWORD = "Sim_Pw1abcdef"


class ByHandError(Exception):
    """A step by hand failed."""


@dataclass(frozen=True)
class Bench:
    rostf: Path
    terraform: str
    options: tuple[str | Path, ...]
    """The options of `rostf rehearse`."""
    steps: tuple[list[str], ...]
    environment: dict[str, str]
    """The environment of the steps by hand."""

    def ask(self, *words: str | Path) -> Any:
        command = [self.rostf, *words, "--format", "json"]
        done = subprocess.run(command, env=ENVIRONMENT, capture_output=True, check=False)
        if done.returncode:
            sys.exit(f"{words} failed:\n{done.stderr.decode()}")
        return json.loads(done.stdout)

    def rehearse(self, template: Path) -> tuple[Timing, Any]:
        cpu, start = children_cpu(), time.perf_counter()
        stack = self.ask("rehearse", template, *self.options)
        return Timing(time.perf_counter() - start, children_cpu() - cpu), stack

    def by_hand(self, template: Path, stack: Any) -> Timing:
        environment = self.environment | self.variables(template, stack)
        with tempfile.TemporaryDirectory() as folder:
            write_workspace(template, Path(folder))
            cpu, start = children_cpu(), time.perf_counter()
            for words in self.steps:
                command = [self.terraform, *words, "-no-color"]
                done = subprocess.run(
                    command, cwd=folder, env=environment, capture_output=True, check=False
                )
                if done.returncode:
                    raise ByHandError(f"{words[0]} by hand failed:\n{done.stderr.decode()}")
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


def reads_the_cloud(template: Path) -> bool:
    return re.search(r'data\s+\\?"alicloud_', template.read_text()) is not None


def add_to_mirror(scratch: Path, name: str, named_like: Path, program: Path) -> None:
    """Offer `program` as the provider `name`, with the version in the name of `named_like`."""
    machine = {"x86_64": "amd64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())
    named = re.search(r"\d+\.\d+\.\d+", named_like.name)
    version = named[0] if named else "1.0.0"
    for namespace in ("hashicorp", "aliyun"):
        release = f"registry.terraform.io/{namespace}/{name}/{version}/{sys.platform}_{machine}"
        (scratch / "mirror" / release).mkdir(parents=True)
        (scratch / "mirror" / release / f"terraform-provider-{name}").symlink_to(program)


def terraform_environment(cache: Path, scratch: Path) -> dict[str, str]:
    mirrors = (scratch / "mirror", cache / "providers")
    blocks = "".join(f'  filesystem_mirror {{ path = "{mirror}" }}\n' for mirror in mirrors)
    (scratch / "cli.tfrc").write_text(f"provider_installation {{\n{blocks}}}\n")
    return ENVIRONMENT | {
        "TF_CLI_CONFIG_FILE": str(scratch / "cli.tfrc"),
        "TF_DISABLE_PLUGIN_TLS": "1",
        "TF_INPUT": "0",
    }


def install_simulator(rostf: Path, schema: Path, scratch: Path) -> None:
    """Offer `rostf` as each provider of the schema."""
    content = schema.read_bytes()
    document = json.loads(gzip.decompress(content) if schema.suffix == ".gz" else content)
    for source, script in document["provider_schemas"].items():
        name = source.rpartition("/")[2]
        (scratch / f"{name}.json").write_text(json.dumps(script, separators=(",", ":")))
        add_to_mirror(scratch, name, schema, rostf)


def start_up(provider: Path, scratch: Path) -> Timing:
    """How long the provider takes until it accepts calls. A rehearsal cannot be faster."""
    environment = OFFLINE_ACCOUNT | HANDSHAKE | {"TMPDIR": str(scratch)}
    cpu, start = children_cpu(), time.perf_counter()
    with subprocess.Popen(
        [provider], env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        if not process.stdout or not process.stdout.readline():
            sys.exit(f"{provider} did not start")
        wall = time.perf_counter() - start
        process.kill()
    return Timing(wall, children_cpu() - cpu)


def set_up(options: argparse.Namespace, scratch: Path) -> Bench:
    rostf = options.rostf.resolve()
    environment = terraform_environment(Path(ENVIRONMENT["ROSTF_CACHE"]).resolve(), scratch)
    if options.schema:
        install_simulator(rostf, options.schema, scratch)
        environment["ROSTF_SIMULATION"] = str(scratch)
        words = ("--schema", options.schema)
        return Bench(rostf, options.terraform, words, SIMULATED_STEPS, environment)
    add_to_mirror(scratch, "alicloud", options.provider, options.provider.resolve())
    config = scratch / "config.toml"
    config.write_text(f'install.provider-mirrors = ["{scratch / "mirror"}"]')
    forwarding = ("--depth", "provider", "--config", config)
    return Bench(rostf, options.terraform, forwarding, REAL_STEPS, environment | OFFLINE_ACCOUNT)


def median(timings: list[Timing]) -> Timing:
    return Timing(
        statistics.median(it.wall for it in timings), statistics.median(it.cpu for it in timings)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("templates", type=Path, nargs="+", help="templates that rehearse")
    depth = parser.add_mutually_exclusive_group(required=True)
    depth.add_argument("--schema", type=Path)
    depth.add_argument("--provider", type=Path, help="terraform-provider-alicloud_vVERSION")
    parser.add_argument("--rostf", type=Path, default=Path("target/release/rostf"))
    parser.add_argument("--terraform", default="terraform")
    options = parser.parse_args()
    if "ROSTF_CACHE" not in ENVIRONMENT:
        sys.exit("set ROSTF_CACHE: both sides take the providers that stay real from there")
    if options.provider and [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("run the real provider without a network, as in `unshare --net`")
    templates = [it for it in options.templates if options.schema or not reads_the_cloud(it)]

    rows: dict[str, list[Timing]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        bench = set_up(options, Path(scratch))
        bench.rehearse(options.templates[0])  # fills the caches
        # The sides take turns, so a busy moment slows them alike.
        for template in templates:
            timing, stack = bench.rehearse(template)
            try:
                by_hand = bench.by_hand(template, stack)
            except ByHandError as error:
                if options.schema:
                    sys.exit(f"{template}: {error}")
                print(f"{template} is left out: {error}", file=sys.stderr)
                continue
            rows["rostf rehearse"].append(timing)
            rows["by hand"].append(by_hand)
            if options.provider:
                rows["provider start"].append(start_up(options.provider.resolve(), Path(scratch)))

    if not rows:
        sys.exit("no template can be planned by hand")
    print(f"Medians over {len(rows['by hand'])} templates")
    print(f"{'':16}{'wall s':>10}{'CPU s':>10}{'wall ratio':>12}{'CPU ratio':>12}")
    peer = median(rows["by hand"])
    for name, timings in rows.items():
        it = median(timings)
        ratios = f"{it.wall / peer.wall:12.3f}{it.cpu / peer.cpu:12.3f}"
        print(f"{name:16}{it.wall:10.2f}{it.cpu:10.2f}{ratios}")


if __name__ == "__main__":
    main()
