#!/usr/bin/env python3
"""Measure how a server's reads keep up with 10,000 stacks and with running applies.

It starts its own servers on loopback, one with 100 stacks and one with many, and asks them in turn.
"""

import argparse
import hashlib
import hmac
import http.client
import json
import os
import random
import statistics
import subprocess
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

ROUNDS = 500
HEAD = "ROSTemplateFormatVersion: '2015-09-01'\nTransform: Aliyun::Terraform-v1.5\nWorkspace:\n"
SMALL = HEAD + """  main.tf: 'resource "terraform_data" "d" {}'\n"""
# One resource after another for ten minutes, so that events and states are written all the time.
BUSY = (
    HEAD
    + """  main.tf: |
    resource "time_sleep" "tick" {
      count           = 600
      create_duration = "1s"
    }
"""
)


class Server:
    """A `rostf serve` process, and one kept-alive connection to it."""

    def __init__(self, process: "subprocess.Popen[str]", key: dict[str, str]) -> None:
        assert process.stdout is not None
        self.process = process
        self.key = key
        self.host = process.stdout.readline().strip().rpartition("/")[2]
        self.connection = http.client.HTTPConnection(self.host, timeout=600)
        self.stacks: list[str] = []
        self.last_seconds = 0.0

    def call(self, action: str, **parameters: str) -> Any:
        body = urlencode({"RegionId": "cn-hangzhou", **parameters}).encode()
        headers = {
            "content-type": "application/x-www-form-urlencoded",
            "host": self.host,
            "x-acs-action": action,
            "x-acs-content-sha256": hashlib.sha256(body).hexdigest(),
            "x-acs-date": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
            "x-acs-signature-nonce": str(uuid.uuid4()),
            "x-acs-version": "2019-09-10",
        }
        names = ";".join(headers)
        lines = "".join(f"{name}:{value}\n" for name, value in headers.items())
        request = "\n".join(["POST", "/", "", lines, names, headers["x-acs-content-sha256"]])
        text = "ACS3-HMAC-SHA256\n" + hashlib.sha256(request.encode()).hexdigest()
        signature = hmac.new(self.key["AccessKeySecret"].encode(), text.encode(), "sha256")
        headers["authorization"] = (
            f"ACS3-HMAC-SHA256 Credential={self.key['AccessKeyId']},"
            f"SignedHeaders={names},Signature={signature.hexdigest()}"
        )
        began = time.perf_counter()
        self.connection.request("POST", "/", body, headers)
        response = self.connection.getresponse()
        reply = response.read()
        self.last_seconds = time.perf_counter() - began
        if response.status != 200:
            raise SystemExit(f"{action} failed: {reply.decode()}")
        return json.loads(reply)

    def megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmRSS:")[1].split()[0]) / 1024


@contextmanager
def serving(rostf: str, home: Path, *options: str) -> Iterator[Server]:
    home.mkdir(exist_ok=True)
    (home / "config.toml").write_text("[server]\nrequests-per-second = 0\nshutdown-seconds = 0\n")
    environment = {**os.environ, "ROSTF_HOME": str(home), "CHECKPOINT_DISABLE": "1"}
    environment.pop("ROSTF_DATABASE_URL", None)
    key = subprocess.check_output([rostf, "keys", "create", "--format", "json"], env=environment)
    command = [rostf, "serve", "--listen", "127.0.0.1:0", *options]
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        try:
            yield Server(process, json.loads(key))
        finally:
            process.terminate()


def fill(rostf: str, home: Path, count: int) -> list[str]:
    """Stores stacks through the API. Each is cancelled in the queue, so no engine has to run."""
    with serving(rostf, home, "--no-worker") as server:
        for number in range(count):
            stack = server.call("CreateStack", StackName=f"s{number}", TemplateBody=SMALL)
            server.call("CancelStackOperation", StackId=stack["StackId"])
            server.stacks.append(stack["StackId"])
        return server.stacks


READS: dict[str, Callable[[Server], Any]] = {
    "GetStack": lambda server: server.call("GetStack", StackId=random.choice(server.stacks)),
    "ListStacks": lambda server: server.call("ListStacks"),
}


def medians(servers: list[Server]) -> dict[str, list[float]]:
    """Milliseconds for each read on each server, asked in turn so that all meet the same noise."""
    found = {}
    for name, read in READS.items():
        times: list[list[float]] = [[] for _ in servers]
        for _ in range(ROUNDS):
            for server, taken in zip(servers, times, strict=True):
                read(server)
                taken.append(server.last_seconds * 1000)
        found[name] = [statistics.median(taken) for taken in times]
    return found


def start_applies(server: Server) -> None:
    for number in range(4):
        stack = server.call(
            "CreateStack", StackName=f"b{number}", TemplateBody=BUSY, Parallelism="1"
        )
        for _ in range(600):
            if server.call("ListStackEvents", StackId=stack["StackId"])["TotalCount"] > 3:
                break
            time.sleep(0.2)
        else:
            raise SystemExit("an apply did not begin")


def report(load: str, servers: list[Server]) -> None:
    for name, (few, many) in medians(servers).items():
        print(f"{name:11}{load:23}{few:9.2f} ms{many:9.2f} ms{many / few:7.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rostf")
    parser.add_argument("--stacks", type=int, default=10_000)
    options = parser.parse_args()
    random.seed(1)
    with tempfile.TemporaryDirectory() as folder, ExitStack() as running:
        servers = []
        for name, count in (("few", 100), ("many", options.stacks)):
            stacks = fill(options.rostf, Path(folder, name), count)
            servers.append(running.enter_context(serving(options.rostf, Path(folder, name))))
            servers[-1].stacks = stacks
        time.sleep(2)
        print(f"idle memory with {options.stacks} stacks: {servers[1].megabytes():.0f} MB")

        template = (Path(__file__).parent.parent / "examples/hello.yml").read_text()
        began = time.perf_counter()
        for _ in range(ROUNDS):
            servers[0].call("ValidateTemplate", TemplateBody=template)
        print(
            f"ValidateTemplate, one client: {ROUNDS / (time.perf_counter() - began):.0f} a second"
        )

        print(f"{'':34}{'100 stacks':>12}{options.stacks:>12}{'ratio':>7}")
        report("idle", servers)
        start_applies(servers[1])
        report("4 applies on the larger", servers)


if __name__ == "__main__":
    main()
