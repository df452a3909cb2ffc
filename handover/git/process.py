"""Starting git. Only this package may import it: the rest of the product asks named questions."""

import os
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from functools import partial
from typing import IO, NamedTuple, Protocol

from handover.base.errors import CannotJudge
from handover.git.quick import environment, for_another_repository, git_is_missing
from handover.system import portable
from handover.system.progress import paused

Process = subprocess.Popen[bytes]

# These keep a partial clone from fetching. The second is for a git that doesn't know the first.
OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
_CHUNK = 1 << 20


class GitFolder(Protocol):
    @property
    def top(self) -> str: ...

    @property
    def is_elsewhere(self) -> bool:
        """Whether the command was started in another repository, which GIT_DIR and the like would name."""


class Folder(NamedTuple):
    """A place to run git in, without opening it as a repository."""

    top: str
    is_elsewhere: bool = True


def _variables(place: GitFolder, variables: dict[str, str]) -> dict[str, str]:
    return for_another_repository(variables) if place.is_elsewhere else variables


class GitFailed(CannotJudge):
    def __init__(self, command: str, complaint: bytes, code: int) -> None:
        self.said = complaint.decode(errors="replace").strip()
        self.code = code
        super().__init__(f"git {command} failed: {self.said}", "mend what git reports, then run it again")


def start(
    place: GitFolder,
    *words: str,
    stdin: int = subprocess.DEVNULL,
    stderr: int = subprocess.PIPE,
    variables: dict[str, str] | None = None,
) -> Process:
    command = ["git", "-C", place.top, *words]
    env = _variables(place, environment()) | (variables or {})
    try:
        return subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE, stderr=stderr, env=env)
    except FileNotFoundError:
        raise git_is_missing() from None


def run(place: GitFolder, *words: str, feed: bytes = b"") -> bytes:
    return run_with(place, {}, *words, feed=feed)


def run_with(place: GitFolder, variables: dict[str, str], *words: str, feed: bytes = b"") -> bytes:
    process = start(place, *words, stdin=subprocess.PIPE, variables=variables)
    output, complaint = process.communicate(feed)
    if process.returncode:
        raise GitFailed(words[0], complaint, process.returncode)
    return output


def stream(place: GitFolder, *words: str) -> Iterator[bytes]:
    """Starts git now. Threads keep its pipes empty, so that it never waits for the caller."""
    process = start(place, *words)
    chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    complaints: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    for pipe, into in ((process.stdout, chunks), (process.stderr, complaints)):
        threading.Thread(target=_drain, args=(process, pipe, into), daemon=True).start()

    def output() -> Iterator[bytes]:
        try:
            yield from iter(chunks.get, b"")
        except GeneratorExit:  # the caller has read enough
            process.kill()
            process.wait()
            raise
        if process.wait():
            raise GitFailed(words[0], b"".join(iter(complaints.get, b"")), process.returncode)

    return output()


def later(place: GitFolder, *words: str) -> Callable[[], bytes]:
    """Starts git now, and returns the wait for its answer."""
    return partial(b"".join, stream(place, *words))


def text(place: GitFolder, *words: str) -> str:
    return portable.decoded(run(place, *words)).removesuffix("\n")


def maybe(place: GitFolder, *words: str) -> str | None:
    """None where git answers no, with exit 1. Any other failure is no answer."""
    try:
        return text(place, *words)
    except GitFailed as error:
        if error.code != 1:
            raise
        return None


def act(
    place: GitFolder, *words: str, capture: bool = True, feed: bytes | None = None
) -> "subprocess.CompletedProcess[bytes]":
    """Runs git as the user would, with their environment, for a command that changes something."""
    env = _variables(place, dict(os.environ))
    with nullcontext() if capture else paused():
        return subprocess.run(
            ["git", "-C", place.top, *words], input=feed, capture_output=capture, env=env, check=False
        )


def must(place: GitFolder, *words: str, settings: tuple[str, ...] = ()) -> None:
    done = act(place, *settings, *words)
    if done.returncode:
        raise GitFailed(words[0], done.stderr, done.returncode)


def _drain(process: Process, pipe: IO[bytes], into: "queue.SimpleQueue[bytes]") -> None:
    with pipe:
        if sys.platform == "linux":
            import fcntl

            # The usual 64 KiB would fill while this thread waits for its turn.
            with suppress(OSError):
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _CHUNK)
        while chunk := pipe.read(_CHUNK):
            into.put(chunk)
    into.put(b"")
    # The caller may never ask for the answer.
    process.wait()
