"""Polling until the server has finished an operation."""

import time


def until(fetch, is_done):
    """The first result of `fetch` that `is_done` accepts."""
    deadline = time.monotonic() + 180
    while not is_done(found := fetch()):
        assert time.monotonic() < deadline, found
        time.sleep(0.1)
    return found


def settled(fetch, field="Status"):
    return until(fetch, lambda reply: not reply[field].endswith("IN_PROGRESS"))
