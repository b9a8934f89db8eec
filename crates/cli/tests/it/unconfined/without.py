"""Runs a command as on a kernel that lacks the feature in the first argument."""

import ctypes
import errno
import os
import platform
import struct
import sys

SYSTEM_CALLS = {
    "landlock": 444,  # landlock_create_ruleset, on every architecture
    "seccomp": 317 if platform.machine() == "x86_64" else 277,
}
PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS, SECCOMP_MODE_FILTER = 22, 38, 2
LOAD, JUMP_IF_EQUAL, RETURN = 0x20, 0x15, 0x06
FAIL, ALLOW = 0x0005_0000, 0x7FFF_0000

FILTER = [
    (LOAD, 0, 0, 0),  # the system call's number
    (JUMP_IF_EQUAL, 0, 1, SYSTEM_CALLS[sys.argv[1]]),
    (RETURN, 0, 0, FAIL | errno.ENOSYS),
    (RETURN, 0, 0, ALLOW),
]

code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in FILTER))
program = struct.pack("HP", len(FILTER), ctypes.addressof(code))
prctl, word = ctypes.CDLL(None, use_errno=True).prctl, ctypes.c_ulong
if prctl(PR_SET_NO_NEW_PRIVS, word(1), word(0), word(0), word(0)) or prctl(
    PR_SET_SECCOMP, word(SECCOMP_MODE_FILTER), program
):
    sys.exit(f"cannot install the filter: {os.strerror(ctypes.get_errno())}")
os.execv(sys.argv[2], sys.argv[2:])
