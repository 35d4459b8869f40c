"""Runs a command and reports what it cost."""

import os
import resource
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

MOST_REPEATS = 9
REPEAT_SECONDS = 6.0

Command = Sequence[str | Path]


class BenchError(Exception):
    """A measurement cannot be made. The text names the cause."""


@dataclass(frozen=True)
class Limits:
    seconds: int
    memory_bytes: int

    def impose(self) -> None:
        # The soft limit sends SIGXCPU, which LLVM's crash handler catches; the hard one ends the process.
        resource.setrlimit(resource.RLIMIT_CPU, (self.seconds, self.seconds + 1))
        resource.setrlimit(resource.RLIMIT_AS, (self.memory_bytes, self.memory_bytes))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


@dataclass(frozen=True)
class Run:
    command: str
    status: int
    stdout: str
    stderr: str
    seconds: float
    """User and system time of the process and of those that it started."""
    peak_mib: float
    """Peak resident memory. Linux starts a child's count at its parent's, so it is never below `own_peak_mib()`."""

    def checked(self) -> "Run":
        if self.status:
            raise BenchError(f"{self.command}\nexited with status {self.status}\n{self.stdout}{self.stderr}".strip())
        return self


def own_peak_mib() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def run(command: Command, variables: Mapping[str, str] | None = None, limits: Limits | None = None) -> Run:
    words = [str(word) for word in command]
    with (
        tempfile.TemporaryFile("w+", errors="replace") as stdout,
        tempfile.TemporaryFile("w+", errors="replace") as stderr,
    ):
        try:
            child = subprocess.Popen(
                words,
                env={**os.environ, **(variables or {})},
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                preexec_fn=limits.impose if limits else None,  # noqa: PLW1509 (the benchmark has one thread)
            )
        except OSError as error:
            raise BenchError(f"cannot run {words[0]}: {error.strerror}; scripts/setup installs the tools") from error
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        stdout.seek(0)
        stderr.seek(0)
        seconds = usage.ru_utime + usage.ru_stime
        return Run(shlex.join(words), child.returncode, stdout.read(), stderr.read(), seconds, usage.ru_maxrss / 1024)


def fastest(job: Callable[[], Run]) -> Run:
    """Repeats a short job and keeps the least CPU time, as other load on the machine only ever adds to it."""
    runs = [job().checked()]
    while len(runs) < MOST_REPEATS and sum(each.seconds for each in runs) < REPEAT_SECONDS:
        runs.append(job().checked())
    return min(runs, key=lambda each: each.seconds)


def progress(text: str) -> None:
    print(f"==> {text}", file=sys.stderr, flush=True)
