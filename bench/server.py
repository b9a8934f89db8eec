#!/usr/bin/env python3
"""Measure how a server's reads keep up with 10,000 stacks, running applies and many clients.

It starts its own servers on loopback, and asks them in turn. With --baseline, it compares the rate
of signed calls with that of another binary.
"""

import argparse
import hashlib
import hmac
import json
import os
import random
import selectors
import socket
import statistics
import subprocess
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

ROUNDS = 500
CLIENTS = 8
RATE_ROUNDS = 5
HELLO = Path(__file__).parent.parent / "examples/hello.yml"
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


def receive(connection: socket.socket) -> tuple[int, bytes]:
    """The status and the body of one response. `http.client` would cost more than the server."""
    received = b""
    while chunk := connection.recv(1 << 20):
        received += chunk
        head, separator, body = received.partition(b"\r\n\r\n")
        if separator and len(body) == int(head.partition(b"content-length:")[2].split()[0]):
            return int(head[9:12]), body
    raise SystemExit("the server closed a connection")


class Server:
    """A `rostf serve` process, and a key for it."""

    def __init__(self, process: "subprocess.Popen[str]", key: dict[str, str]) -> None:
        assert process.stdout is not None
        self.process = process
        self.key = key
        self.host = process.stdout.readline().strip().rpartition("/")[2]
        self.stacks: list[str] = []
        self.last_seconds = 0.0

    def connect(self) -> socket.socket:
        address, _, port = self.host.partition(":")
        return socket.create_connection((address, int(port)))

    def sign(self, action: str, **parameters: str) -> bytes:
        """A whole HTTP request."""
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
        headers["content-length"] = str(len(body))
        head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        return f"POST / HTTP/1.1\r\n{head}\r\n".encode() + body

    def send(self, request: bytes) -> Any:
        """The JSON of the response, which may be an error. Connecting is not timed."""
        with self.connect() as connection:
            began = time.perf_counter()
            connection.sendall(request)
            _, body = receive(connection)
            self.last_seconds = time.perf_counter() - began
        return json.loads(body)

    def call(self, action: str, **parameters: str) -> Any:
        reply = self.send(self.sign(action, **parameters))
        if "Code" in reply:
            raise SystemExit(f"{action} failed: {reply}")
        return reply

    def create(self, name: str, template: str) -> str:
        """Creates a stack, waits until it is complete, and returns its id."""
        stack: str = self.call("CreateStack", StackName=name, TemplateBody=template)["StackId"]
        while (status := self.call("GetStack", StackId=stack)["Status"]) == "CREATE_IN_PROGRESS":
            time.sleep(0.05)
        if status != "CREATE_COMPLETE":
            raise SystemExit(f"stack {name} is {status}")
        return stack

    def flood(self, requests: list[bytes]) -> None:
        """Sends the requests over CLIENTS connections. Each waits for its previous response."""
        unsent = iter(requests)
        with selectors.DefaultSelector() as waiting, ExitStack() as opened:

            def send_next(connection: socket.socket) -> None:
                if request := next(unsent, None):
                    connection.sendall(request)
                else:
                    waiting.unregister(connection)

            for _ in range(CLIENTS):
                connection = opened.enter_context(self.connect())
                waiting.register(connection, selectors.EVENT_READ, connection)
                send_next(connection)
            while waiting.get_map():
                for ready, _ in waiting.select():
                    status, body = receive(ready.data)
                    if status != 200:
                        raise SystemExit(f"a call failed: {body.decode()}")
                    send_next(ready.data)

    def require_refusal(self, replayed: list[bytes]) -> None:
        for request in replayed:
            if self.send(request).get("Code") != "SignatureNonceUsed":
                raise SystemExit("a replayed request was not refused")

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmRSS:")[1].split()[0]) / 1024


def prepare_home(home: Path, variables: Mapping[str, str] | None = None) -> dict[str, str]:
    """Writes the config file, and returns the environment of a process that uses `home`."""
    home.mkdir(exist_ok=True)
    (home / "config.toml").write_text("[server]\nrequests-per-second = 0\nshutdown-seconds = 0\n")
    environment = {**os.environ, "ROSTF_HOME": str(home), "CHECKPOINT_DISABLE": "1"}
    environment.pop("ROSTF_DATABASE_URL", None)
    return {**environment, **(variables or {})}


@contextmanager
def serving(
    rostf: str, home: Path, *options: str, variables: Mapping[str, str] | None = None
) -> Iterator[Server]:
    environment = prepare_home(home, variables)
    command = [rostf, "keys", "create", "--format", "json"]
    key = subprocess.check_output(command, env=environment, stderr=subprocess.DEVNULL)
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
    "ListStackEvents": lambda server: server.call(
        "ListStackEvents", StackId=random.choice(server.stacks)
    ),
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
        print(f"{name:16}{load:23}{few:9.2f} ms{many:9.2f} ms{many / few:7.2f}")


def report_heading(stacks: int) -> None:
    print(f"{'':39}{'100 stacks':>12}{stacks:>12}{'ratio':>7}")


def measure_reads(rostf: str, folder: Path, count: int) -> None:
    with ExitStack() as running:
        servers = []
        for name, size in (("few", 100), ("many", count)):
            stacks = fill(rostf, folder / name, size)
            servers.append(running.enter_context(serving(rostf, folder / name)))
            servers[-1].stacks = stacks
        time.sleep(2)
        print(f"idle memory with {count} stacks: {servers[1].megabytes():.0f} MB")

        template = HELLO.read_text()
        began = time.perf_counter()
        for _ in range(ROUNDS):
            servers[0].call("ValidateTemplate", TemplateBody=template)
        print(
            f"ValidateTemplate, one client: {ROUNDS / (time.perf_counter() - began):.0f} a second"
        )

        report_heading(count)
        report("idle", servers)
        start_applies(servers[1])
        report("4 applies on the larger", servers)


def measure_rate(binaries: list[str], folder: Path, calls: int) -> None:
    """The rate of GetStack for each binary, on stacks that have values, outputs and a log."""
    homes = [folder / f"rate{number}" for number in range(len(binaries))]
    rates: list[list[float]] = [[] for _ in binaries]
    cpu_seconds = [0.0 for _ in binaries]
    with ExitStack() as running:
        servers = [running.enter_context(serving(*it)) for it in zip(binaries, homes, strict=True)]
        for server in servers:
            server.stacks = [server.create(f"s{n}", HELLO.read_text()) for n in range(CLIENTS)]
        for round_number in range(RATE_ROUNDS):
            for index, server in enumerate(servers):
                stacks = random.choices(server.stacks, k=calls)
                requests = [server.sign("GetStack", StackId=stack) for stack in stacks]
                began, cpu_before = time.perf_counter(), server.cpu_seconds()
                server.flood(requests)
                rates[index].append(calls / (time.perf_counter() - began))
                cpu_seconds[index] += server.cpu_seconds() - cpu_before
                if round_number == RATE_ROUNDS - 1:
                    server.process.kill()
                    with serving(binaries[index], homes[index]) as restarted:
                        restarted.require_refusal(requests[-100:])

    print(f"GetStack, {CLIENTS} clients; replays were refused after SIGKILL and a restart")
    median_rates = [statistics.median(taken) for taken in rates]
    for binary, rate, cpu in zip(binaries, median_rates, cpu_seconds, strict=True):
        microseconds = cpu / (calls * RATE_ROUNDS) * 1e6
        print(f"{rate:7.0f} a second{microseconds:6.0f} µs of CPU each  {binary}")
    if len(binaries) == 2:
        print(f"{median_rates[0] / median_rates[1]:7.2f} times the baseline's rate")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rostf")
    parser.add_argument("--baseline", help="another rostf binary")
    parser.add_argument("--calls", type=int, default=10_000, help="in each round of the rate")
    parser.add_argument("--stacks", type=int, default=10_000, help="0 measures only the rate")
    options = parser.parse_args()
    random.seed(1)
    with tempfile.TemporaryDirectory() as folder:
        binaries = [options.rostf] + ([options.baseline] if options.baseline else [])
        measure_rate(binaries, Path(folder), options.calls)
        if options.stacks:
            measure_reads(options.rostf, Path(folder), options.stacks)


if __name__ == "__main__":
    main()
