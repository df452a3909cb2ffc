"""One repository: where it is, and running git in it."""

import os
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from typing import IO

from handover.base.errors import CannotJudge
from handover.git.quick import environment, git_is_missing

Process = subprocess.Popen[bytes]

_CHUNK = 1 << 20


class GitFailed(CannotJudge):
    def __init__(self, command: str, complaint: bytes) -> None:
        said = complaint.decode(errors="replace").strip()
        super().__init__(f"git {command} failed: {said}", "mend what git reports, then run it again")


class Repository:
    def __init__(self, path: str = ".") -> None:
        self._env = environment()
        for name in ("GIT_DIR", "GIT_WORK_TREE"):
            if self._env.get(name):
                self._env[name] = os.path.abspath(self._env[name])
        self.top = path
        asked = ("--git-dir", "--git-common-dir", "--is-inside-work-tree", "--show-cdup")
        try:
            answer = self.text("rev-parse", "--path-format=absolute", *asked).split("\n")
        except GitFailed as error:
            fix = "run it inside a git repository, or make one: git init"
            raise CannotJudge(error.message.partition("failed: ")[2].removeprefix("fatal: "), fix) from None
        self.git_dir, self.common_dir = answer[:2]
        self.has_work_tree = answer[2] == "true"
        # Where git runs. Without a work tree, that is the git directory.
        self.top = (
            os.path.realpath(os.path.join(path, "".join(answer[3:]))) if self.has_work_tree else self.git_dir
        )

    def start(self, *words: str, stdin: int = subprocess.DEVNULL, stderr: int = subprocess.PIPE) -> Process:
        command = ["git", "-C", self.top, *words]
        try:
            return subprocess.Popen(
                command, stdin=stdin, stdout=subprocess.PIPE, stderr=stderr, env=self._env
            )
        except FileNotFoundError:
            raise git_is_missing() from None

    def run(self, *words: str, feed: bytes = b"") -> bytes:
        process = self.start(*words, stdin=subprocess.PIPE)
        output, complaint = process.communicate(feed)
        if process.returncode:
            raise GitFailed(words[0], complaint)
        return output

    def stream(self, *words: str) -> Iterator[bytes]:
        """Starts git now. Threads keep its pipes empty, so that it never waits for the caller."""
        process = self.start(*words)
        chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        complaints: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        for pipe, into in ((process.stdout, chunks), (process.stderr, complaints)):
            threading.Thread(target=_drain, args=(pipe, into), daemon=True).start()

        def output() -> Iterator[bytes]:
            yield from iter(chunks.get, b"")
            if process.wait():
                raise GitFailed(words[0], b"".join(iter(complaints.get, b"")))

        return output()

    def later(self, *words: str) -> Callable[[], bytes]:
        """Starts git now, and returns the wait for its answer."""
        return partial(b"".join, self.stream(*words))

    def text(self, *words: str) -> str:
        return os.fsdecode(self.run(*words)).removesuffix("\n")

    def maybe(self, *words: str) -> str | None:
        try:
            return self.text(*words)
        except GitFailed:
            return None

    def act(self, *words: str, capture: bool = True) -> "subprocess.CompletedProcess[bytes]":
        """Runs git as the user would, with their environment, for a command that changes something."""
        return subprocess.run(["git", "-C", self.top, *words], capture_output=capture, check=False)

    def must(self, *words: str) -> None:
        done = self.act(*words)
        if done.returncode:
            raise GitFailed(words[0], done.stderr)

    def require_work_tree(self) -> None:
        if not self.has_work_tree:
            raise CannotJudge("there is no work tree here", "run it in a clone, outside .git")

    def setting(self, name: str) -> str | None:
        return self.maybe("config", "--get", name)

    def has_state(self, name: str) -> bool:
        return os.path.exists(os.path.join(self.git_dir, name))

    def state_file(self, name: str) -> str | None:
        if not self.has_state(name):
            return None
        with open(os.path.join(self.git_dir, name), encoding="utf-8", errors="replace", newline="") as file:
            return file.read()

    @cached_property
    def shallow_boundary(self) -> frozenset[str]:
        try:
            with open(os.path.join(self.common_dir, "shallow"), encoding="ascii") as file:
                return frozenset(file.read().split())
        except FileNotFoundError:
            return frozenset()

    @cached_property
    def branch(self) -> str | None:
        ref = self.maybe("symbolic-ref", "-q", "HEAD")
        return ref.removeprefix("refs/heads/") if ref else None

    def author(self) -> tuple[str, str]:
        """The name and address that a commit made now would bear."""
        name, _, rest = (self.maybe("var", "GIT_AUTHOR_IDENT") or "").partition(" <")
        return name, rest.partition(">")[0]

    def worktrees(self) -> list[str]:
        rows = self.text("worktree", "list", "--porcelain", "-z").split("\0")
        return [row.removeprefix("worktree ") for row in rows if row.startswith("worktree ")]

    def is_ancestor(self, earlier: str, later: str) -> bool:
        return self.maybe("merge-base", "--is-ancestor", earlier, later) is not None

    def merge_bases(self, one: str, other: str) -> list[str]:
        return (self.maybe("merge-base", "--all", one, other) or "").split()


def _drain(pipe: IO[bytes], into: "queue.SimpleQueue[bytes]") -> None:
    with pipe:
        if sys.platform == "linux":
            import fcntl

            # The usual 64 KiB would fill while this thread waits for its turn.
            with suppress(OSError):
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _CHUNK)
        while chunk := pipe.read(_CHUNK):
            into.put(chunk)
    into.put(b"")
