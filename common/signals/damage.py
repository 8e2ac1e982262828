"""Damage that would end the whole job rather than raise an error, found before mne meets it."""

import atexit
import struct
import subprocess
import sys
import threading
from functools import cache
from pathlib import Path

from common.errors import RecordingError

DAMAGED = "file is damaged, or not in the format that its name says"
LOAD_EACH = """
import contextlib, sys, scipy.io
for line in sys.stdin:
    with contextlib.suppress(Exception):
        scipy.io.loadmat(line[:-1])
    print(flush=True)
"""
_TRYING = threading.Lock()


def check_matlab(path: Path) -> None:
    """One wrong byte can crash scipy's MATLAB reader, so a process that can be spared tries the file first."""
    with _TRYING:
        process = _spare_process()
        assert process.stdin is not None
        assert process.stdout is not None
        survived = False
        try:
            process.stdin.write(bytes(path) + b"\n")
            survived = bool(process.stdout.readline())
        finally:
            if not survived:
                _spare_process.cache_clear()
    if not survived:
        raise RecordingError(DAMAGED)


@cache
def _spare_process() -> subprocess.Popen[bytes]:
    command, pipe = [sys.executable, "-P", "-c", LOAD_EACH], subprocess.PIPE
    process = subprocess.Popen(command, bufsize=0, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
    atexit.register(process.communicate)
    return process


def check_fif(path: Path) -> None:
    """mne follows a chain of tags that leads backwards until memory runs out."""
    at = 0
    with path.open("rb") as file:
        while len(tag := file.read(16)) == 16:
            _, _, size, following = struct.unpack(">4i", tag)
            if following < 0:
                return
            if (following := following or at + 16 + size) <= at:
                raise RecordingError(DAMAGED)
            at = file.seek(following)
