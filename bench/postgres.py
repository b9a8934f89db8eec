#!/usr/bin/env python3
"""Measure reads at 100,000 stacks, and a long queue on several workers, with PostgreSQL.

It starts its own PostgreSQL server on loopback, from the programs that `pg_config` finds.
"""

import argparse
import base64
import os
import random
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from server import SMALL, prepare_home, report, report_heading, serving

WORKERS = 3
# PostgreSQL refuses to run as root, so root runs it as `nobody`.
NOBODY = 65534

# Copies the only stack with its operation, events and resources. The copies share its revision, and
# have no outputs and no log, because a sealed value can be decrypted only in its own row.
COPY_STACK = """
CREATE TEMPORARY TABLE copies AS
SELECT n, gen_random_uuid()::text AS stack, gen_random_uuid()::text AS operation
FROM generate_series(2, :stacks) AS n;
INSERT INTO stacks SELECT copied.* FROM stacks, copies, jsonb_populate_record(stacks,
    jsonb_build_object('id', stack, 'name', 's' || n, 'live_name', 's' || n,
        'created_at', created_at - n, 'outputs', NULL, 'state_version', 0)) AS copied;
INSERT INTO operations SELECT copied.* FROM operations, copies, jsonb_populate_record(operations,
    jsonb_build_object('id', operation, 'stack_id', stack)) AS copied;
INSERT INTO events SELECT copied.* FROM events, copies, jsonb_populate_record(events,
    jsonb_build_object('operation_id', operation, 'stack_id', stack)) AS copied;
INSERT INTO resources SELECT copied.* FROM resources, copies, jsonb_populate_record(resources,
    jsonb_build_object('stack_id', stack)) AS copied;
UPDATE stack_counts SET live_stacks = :stacks;
VACUUM ANALYZE;
CHECKPOINT;
"""


class Postgres:
    """The programs and the address of a private server."""

    def __init__(self, folder: Path) -> None:
        self.programs = Path(subprocess.check_output(["pg_config", "--bindir"], text=True).strip())
        self.folder = folder
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]

    def start(self, program: str, *arguments: str, **streams: Any) -> "subprocess.Popen[str]":
        user = NOBODY if os.geteuid() == 0 else None
        # An empty environment keeps the user's PG* variables from naming another server.
        return subprocess.Popen(
            [self.programs / program, *arguments],
            cwd=self.folder,
            env={"LC_ALL": "C"},
            user=user,
            group=user,
            text=True,
            **streams,
        )

    def run(self, program: str, *arguments: str, script: str = "") -> str:
        process = self.start(program, *arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        output, _ = process.communicate(script)
        if process.returncode != 0:
            raise SystemExit(f"{program} failed")
        return output.strip()

    def url(self, database: str) -> str:
        return f"postgres://postgres@127.0.0.1:{self.port}/{database}"

    def query(self, database: str, script: str) -> str:
        options = ["--no-psqlrc", "--no-align", "--tuples-only", "--quiet", "--set=ON_ERROR_STOP=1"]
        return self.run("psql", *options, self.url(database), script=script)

    def new_database(self, name: str) -> dict[str, str]:
        """Creates a database, and returns the variables with which rostf uses it."""
        self.query("postgres", f"CREATE DATABASE {name}")
        key = base64.b64encode(os.urandom(32)).decode()
        return {"ROSTF_DATABASE_URL": self.url(name), "ROSTF_KEY": key}


@contextmanager
def running_postgres(folder: Path) -> Iterator[Postgres]:
    postgres = Postgres(folder)
    folder.chmod(0o755)
    (folder / "data").mkdir()
    if os.geteuid() == 0:
        shutil.chown(folder / "data", NOBODY, NOBODY)
    options = ["--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"]
    postgres.run("initdb", "--pgdata=data", *options)
    options = ["-D", "data", "-h", "127.0.0.1", "-k", "", "-p", str(postgres.port)]
    with postgres.start("postgres", *options, stderr=subprocess.DEVNULL) as process:
        try:
            while postgres.start("pg_isready", "-q", "-d", postgres.url("postgres")).wait() != 0:
                if process.poll() is not None:
                    raise SystemExit("PostgreSQL did not start")
                time.sleep(0.1)
            yield postgres
        finally:
            process.send_signal(signal.SIGQUIT)


def measure_reads(rostf: str, postgres: Postgres, count: int) -> None:
    with ExitStack() as running:
        servers = []
        for name, size in (("few", 100), ("many", count)):
            home, variables = postgres.folder / name, postgres.new_database(name)
            with serving(rostf, home, variables=variables) as first:
                first.create("s1", SMALL)
            postgres.query(name, f"\\set stacks {size}\n{COPY_STACK}")
            server = running.enter_context(serving(rostf, home, variables=variables))
            server.stacks = postgres.query(name, "SELECT id FROM stacks").split()
            if server.call("ListStacks")["TotalCount"] != size:
                raise SystemExit("ListStacks has the wrong total")
            servers.append(server)
        report_heading(count)
        report("idle", servers)

        requests = [server.sign("GetStack", StackId=stack) for stack in server.stacks[:100]]
        with serving(rostf, postgres.folder / "second", variables=variables) as second:
            server.flood(requests)
            second.require_refusal(requests)
        print("a second server refused the replays of the first one's requests")


@contextmanager
def working(rostf: str, home: Path, variables: dict[str, str]) -> Iterator[Path]:
    """Runs a worker, and gives the file that has its log."""
    environment = {**prepare_home(home, variables), "ROSTF_LOG": "warn,rostf=info"}
    with (
        (home / "log").open("w") as log,
        subprocess.Popen([rostf, "worker"], env=environment, stdout=log, stderr=log) as process,
    ):
        try:
            yield home / "log"
        finally:
            process.terminate()


def measure_queue(rostf: str, postgres: Postgres, count: int) -> None:
    variables = postgres.new_database("queue")
    with serving(rostf, postgres.folder / "queue", "--no-worker", variables=variables) as server:
        names = (f"s{number}" for number in range(count))
        server.flood([server.sign("CreateStack", StackName=it, TemplateBody=SMALL) for it in names])

        began = time.perf_counter()
        with ExitStack() as running:
            homes = (postgres.folder / f"worker{number}" for number in range(WORKERS))
            logs = [running.enter_context(working(rostf, home, variables)) for home in homes]
            left, changed_at = count, began
            while left:
                time.sleep(0.5)
                found = server.call("ListStacks", **{"Status.1": "CREATE_IN_PROGRESS"})
                if found["TotalCount"] != left:
                    left, changed_at = found["TotalCount"], time.perf_counter()
                elif time.perf_counter() - changed_at > 120:
                    break
            seconds = time.perf_counter() - began
        complete = server.call("ListStacks", **{"Status.1": "CREATE_COMPLETE"})["TotalCount"]

    started = [re.findall(r"id=([-0-9a-f]+).*operation started", log.read_text()) for log in logs]
    starts = Counter(operation for operations in started for operation in operations)
    twice = sum(times > 1 for times in starts.values())
    shares = ", ".join(str(len(operations)) for operations in started)
    print(
        f"{count} queued operations on {WORKERS} workers ({shares}): {seconds:.0f} s, "
        f"{count - complete} lost, {twice} run twice"
    )
    if (complete, len(starts), twice) != (count, count, 0):
        raise SystemExit("not every operation ran exactly once")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rostf")
    parser.add_argument("--stacks", type=int, default=100_000, help="0 skips the reads")
    parser.add_argument("--operations", type=int, default=1000, help="0 skips the queue")
    options = parser.parse_args()
    random.seed(1)
    with tempfile.TemporaryDirectory() as folder, running_postgres(Path(folder)) as postgres:
        if options.stacks:
            measure_reads(options.rostf, postgres, options.stacks)
        if options.operations:
            measure_queue(options.rostf, postgres, options.operations)


if __name__ == "__main__":
    main()
