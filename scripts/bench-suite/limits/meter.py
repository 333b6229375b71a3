"""Runs a program, and measures that process alone, on Linux.

`wait4` would add the children that it reaped, the fake servers among them, and start its peak memory at Python's.
So the process is traced, only to hold it as it starts and as it exits, while its own figures can be read.
"""

import ctypes
import os
import re
import signal
import subprocess
import threading
import time
from pathlib import Path
from typing import NamedTuple

PATIENCE_SECONDS = 120
PTRACE_TRACEME, PTRACE_CONT, PTRACE_SETOPTIONS = 0, 7, 0x4200
PTRACE_O_TRACEEXIT, PTRACE_O_EXITKILL, PTRACE_EVENT_EXIT = 0x40, 0x100000, 6
LIBC = ctypes.CDLL(None, use_errno=True)


class Cost(NamedTuple):
    cpu_ms: float
    peak_mib: float


class Run(NamedTuple):
    code: int
    stdout: str
    stderr: str
    cost: Cost


class Failure(Exception):
    """A run did not do what it had to."""


def measure(command: list[str], env: dict[str, str], folder: Path, source: Path) -> Run:
    """Runs the command in `folder`, with `source` as its standard input."""
    out, err = folder / "stdout", folder / "stderr"
    with source.open("rb") as stdin, out.open("wb") as stdout, err.open("wb") as stderr:
        process = subprocess.Popen(
            command, env=env, cwd=folder, stdin=stdin, stdout=stdout, stderr=stderr,
            preexec_fn=lambda: ptrace(PTRACE_TRACEME, 0, 0),
        )
    watchdog = threading.Timer(PATIENCE_SECONDS, os.kill, [process.pid, signal.SIGKILL])
    watchdog.start()
    try:
        cost = follow_to_exit(process.pid)
        code = process.wait()
    finally:
        watchdog.cancel()
    if code == -signal.SIGKILL:
        raise Failure(f"it was killed, as happens after {PATIENCE_SECONDS} s")
    return Run(code, out.read_text(encoding="utf-8"), err.read_text(encoding="utf-8"), cost)


def follow_to_exit(pid: int) -> Cost:
    os.waitpid(pid, 0)
    ptrace(PTRACE_SETOPTIONS, pid, PTRACE_O_TRACEEXIT | PTRACE_O_EXITKILL)
    before_exec, pending_signal = cpu_ms(pid), 0
    while True:
        ptrace(PTRACE_CONT, pid, pending_signal)
        _, status = os.waitpid(pid, 0)
        if not os.WIFSTOPPED(status):
            raise Failure("it was killed before it could be measured")
        if status >> 16 == PTRACE_EVENT_EXIT:
            cost = Cost(cpu_ms(pid) - before_exec, peak_mib(pid))
            ptrace(PTRACE_CONT, pid, 0)
            return cost
        pending_signal = os.WSTOPSIG(status)


def cpu_ms(pid: int) -> float:
    """User and system time, over all threads."""
    clock = ctypes.c_int()
    if error := LIBC.clock_getcpuclockid(pid, ctypes.byref(clock)):
        raise OSError(error, os.strerror(error))
    return time.clock_gettime(clock.value) * 1000


def peak_mib(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text(encoding="utf-8")
    return int(re.findall(r"VmHWM:\s*(\d+) kB", status)[0]) / 1024


def ptrace(request: int, pid: int, data: int) -> None:
    if LIBC.ptrace(request, pid, None, ctypes.c_void_p(data)) == -1:
        raise OSError(ctypes.get_errno(), "ptrace failed")
