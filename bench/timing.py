"""Timing commands in Python starts."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

MESSAGE = "feat: do a thing\n\nBecause it was needed, as measured.\n\nThread: none\n"
BARE_START = (sys.executable, "-c", "pass")


class Cost(NamedTuple):
    starts: float
    seconds: float
    megabytes: float


def once(command: Sequence[str], folder: Path, feed: str = "", cpu: bool = False) -> tuple[float, float]:
    """Seconds, and the peak memory of its largest process. A command that fails measures nothing."""
    began = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdin=-1, stdout=subprocess.DEVNULL, stderr=-1)
    assert process.stdin and process.stderr
    with process.stdin:
        process.stdin.write(feed.encode())
    complaint = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    seconds = usage.ru_utime + usage.ru_stime if cpu else time.perf_counter() - began
    process.returncode = status
    if status:
        raise SystemExit(f"{' '.join(command)} failed in {folder}:\n{complaint.decode()}")
    return seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def measure(
    command: Sequence[str],
    folder: Path,
    runs: int,
    before: Callable[[], object] = lambda: None,
    feed: str = "",
    cpu: bool = False,
) -> Cost:
    """The median of `runs`. Bare starts are timed in between, so that both feel the same load.

    `cpu` counts the processor's time, git's included, in place of the clock's.
    """
    samples, starts = [], []
    for _ in range(runs):
        before()
        starts += [once(BARE_START, folder, cpu=cpu)[0] for _ in range(3)]
        samples.append(once(command, folder, feed, cpu))
    seconds = statistics.median(seconds for seconds, _ in samples)
    return Cost(seconds / statistics.median(starts), seconds, max(memory for _, memory in samples))


def run(folder: Path, *command: str) -> str:
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout.strip()


def row(work: str, measured: str) -> None:
    print(f"| {work} | {measured} |", flush=True)


def stage_a_change(folder: Path) -> None:
    (folder / "change.txt").write_text(os.urandom(8).hex())
    run(folder, "git", "add", "change.txt")


def one_more_commit(folder: Path) -> None:
    stage_a_change(folder)
    run(folder, "git", "commit", "--no-verify", "-m", MESSAGE)
