"""A provider that crashes or hangs in the way that a file says.

Its arguments are that file and a real provider, which answers when an engine asks for the schema.
"""

import os
import socket
import sys
import time
from pathlib import Path

fault, real = Path(sys.argv[1]).read_text(), sys.argv[2]


def fail_at(moment: str) -> None:
    if fault == f"hang at {moment}":
        time.sleep(600)
    if fault == f"crash at {moment}":
        sys.exit("panic: out of order")


# Only the simulator sets this variable.
if "ALIBABA_CLOUD_ACCOUNT_TYPE" not in os.environ:
    fail_at("schema")
    os.execv(real, [real])

with Path(sys.argv[1]).with_name("started").open("a") as starts:
    starts.write("started\n")
if fault == "none":
    os.execv(real, [real])
fail_at("start")
address = f"{os.environ['TMPDIR']}/faulty-{os.getpid()}"
listener = socket.socket(socket.AF_UNIX)
listener.bind(address)
listener.listen()
print(f"1|5|unix|{address}|grpc", flush=True)
connection, _ = listener.accept()
fail_at("call")
