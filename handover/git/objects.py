"""Objects by name or id, through one `cat-file` process."""

import os
import re
import subprocess
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, NamedTuple, NoReturn

from handover.base.errors import CannotJudge
from handover.base.text import SIZE_LIMIT
from handover.git import files, process
from handover.git.process import Process
from handover.git.repository import Repository
from handover.system import portable


class Object(NamedTuple):
    id: str
    kind: str
    # Cut one byte past the size limit.
    data: bytes


class Objects:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._process: Process | None = None

    def open(self) -> None:
        """Starts git without waiting for it, so that it is ready by the first question."""
        self._process = self._process or self._start()

    def close(self) -> None:
        if self._process:
            self._process.communicate()
            self._process = None

    def get(self, name: str) -> Object | None:
        if "\n" in name:
            return None
        self.open()
        assert self._process and self._process.stdin and self._process.stdout
        self._process.stdin.write(portable.encoded(name) + b"\n")
        self._process.stdin.flush()
        try:
            return _next_object(self._process.stdout)
        except EOFError:
            # Git dies of some names, such as the upstream of a branch that has none.
            self.close()
            return None

    def commit(self, name: str) -> str | None:
        found = self.get(name)
        if found and found.kind == "tag":
            found = self.get(found.id + "^{commit}")
        return found.id if found and found.kind == "commit" else None

    def tree_of(self, sha: str) -> str | None:
        return self._header(sha).partition(b"\n")[0].removeprefix(b"tree ").decode() or None

    def head(self) -> str | None:
        """None before the first commit. Damage must not pass for that."""
        sha = self.commit("HEAD")
        if sha is None and process.maybe(self._repository, "rev-parse", "-q", "--verify", "HEAD"):
            _missing("the commit at HEAD")
        return sha

    def top_level_blob(self, revision: str, name: str) -> str | None:
        """None if the commit, or for "" the index, has no such file. Damage must not pass for that."""
        if found := self.get(f"{revision}:{name}"):
            return found.id if found.kind == "blob" else None
        if not revision:
            is_there = files.is_tracked(self._repository, name)
        elif is_there := bool(self.commit(revision)):
            tree = self.get(f"{revision}^{{tree}}")
            is_there = not tree or bool(
                re.search(rb"\d{6} %s\0" % re.escape(portable.encoded(name)), tree.data)
            )
        return _missing(f"{name} in {revision[:12] or 'the index'}") if is_there else None

    def real_parents(self, sha: str) -> list[str]:
        """Even those that a shallow clone hides."""
        return [parent.decode() for parent in re.findall(rb"(?m)^parent (\w+)$", self._header(sha))]

    def authors_offset(self, sha: str) -> int:
        """How many seconds the author's clock was ahead of UTC."""
        zone = re.search(rb"(?m)^author .* ([+-]\d\d)(\d\d)$", self._header(sha))
        return int(zone[1]) * 3600 + int(zone[1][:1] + zone[2]) * 60 if zone else 0

    def _header(self, sha: str) -> bytes:
        found = self.get(sha)
        return found.data.partition(b"\n\n")[0] if found else b""

    def blobs(self, ids: list[str]) -> Iterator[Object]:
        if len(ids) > 1:
            self._fetch_together(ids)
        if len(ids) < 50:
            for blob in ids:
                yield self.get(blob) or _missing(blob)
            return
        with self._start("--buffer") as reading:
            assert reading.stdin and reading.stdout
            threading.Thread(target=_feed, args=(reading.stdin, ids), daemon=True).start()
            for blob in ids:
                try:
                    yield _next_object(reading.stdout) or _missing(blob)
                except EOFError:
                    _missing(blob)

    def _start(self, *options: str) -> Process:
        return process.start(
            self._repository,
            "cat-file",
            "--batch",
            *options,
            stdin=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )

    def _fetch_together(self, ids: list[str]) -> None:
        """In a partial clone cat-file fetches absent blobs one by one, and pack-objects all at once."""
        packs = os.path.join(self._repository.common_dir, "objects", "pack")
        if os.path.isdir(packs) and any(name.endswith(".promisor") for name in os.listdir(packs)):
            process.run(
                self._repository,
                "pack-objects",
                "--stdout",
                "-q",
                "--window=0",
                feed="\n".join(ids).encode() + b"\n",
            )


def _feed(pipe: IO[bytes], ids: list[str]) -> None:
    with suppress(OSError, ValueError), pipe:
        pipe.write("\n".join(ids).encode() + b"\n")


def _next_object(pipe: IO[bytes]) -> Object | None:
    header = pipe.readline().split()
    if not header:
        raise EOFError
    if len(header) != 3 or not header[2].isdigit():
        return None
    size = int(header[2])
    data = pipe.read(min(size, SIZE_LIMIT + 1))
    if len(data) < min(size, SIZE_LIMIT + 1):  # git died of a damaged object
        raise EOFError
    left = size - len(data) + 1
    while left and (skipped := pipe.read(min(left, SIZE_LIMIT))):
        left -= len(skipped)
    return Object(header[0].decode(), header[1].decode(), data)


def _missing(name: str) -> NoReturn:
    raise CannotJudge(f"git cannot read {name}", "git fsck  # then fetch or restore what it names")
