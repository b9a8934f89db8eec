"""Runs a command on a pseudo-terminal, answers its prompts, and prints its output.

Usage: terminal.py ANSWERS COMMAND..., where ANSWERS is a JSON list of lines.
"""

import contextlib
import json
import os
import pty
import select
import sys
import termios
import time

PROMPTS = (b"Value: ", b"Value (hidden): ")


def main() -> int:
    answers = json.loads(sys.argv[1])
    child, terminal = pty.fork()
    if child == 0:
        os.execv(sys.argv[2], sys.argv[2:])
    shown = b""
    # Reading fails once the command has ended.
    with contextlib.suppress(OSError):
        while select.select([terminal], [], [], 300)[0] and (more := os.read(terminal, 4096)):
            shown += more
            if not shown.endswith(PROMPTS):
                continue
            # The prompt appears just before echo is turned off. Wait for that, as a person would.
            deadline = time.monotonic() + 30
            while shown.endswith(PROMPTS[1]) and time.monotonic() < deadline:
                if not termios.tcgetattr(terminal)[3] & termios.ECHO:
                    break
                time.sleep(0.01)
            os.write(terminal, f"{answers.pop(0)}\n".encode() if answers else b"\x04")
    sys.stdout.buffer.write(shown.replace(b"\r\n", b"\n"))
    assert not answers, f"never asked for {answers}"
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


if __name__ == "__main__":
    sys.exit(main())
