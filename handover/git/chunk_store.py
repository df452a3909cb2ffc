"""A bare repository of growing files, each kept in chunks, so that a save costs what was added."""

import shutil
from collections.abc import Callable, Iterator
from itertools import takewhile
from pathlib import Path
from typing import BinaryIO

import pygit2
from pygit2.enums import FileMode

from handover.git import process
from handover.git.names import safe_name
from handover.git.repository import Repository

# Each chunk's offset and blob.
Chunks = list[tuple[int, pygit2.Oid]]

_LARGEST_CHUNK = 1 << 20
# Chunks in one tree, so that a save rewrites only a short list of them.
_FAN_OUT = 64
_LABEL = "session.json"


class Revision:
    """One save: a label, and some files."""

    def __init__(self, store: pygit2.Repository, commit: pygit2.Commit) -> None:
        self._store = store
        self.commit = commit

    @property
    def id(self) -> str:
        return str(self.commit.id)

    @property
    def label(self) -> bytes:
        return self.commit.tree[_LABEL].read_raw()

    @property
    def earlier(self) -> "Revision | None":
        return Revision(self._store, self.commit.parents[0]) if self.commit.parent_ids else None

    def chunks(self, name: str) -> Chunks:
        path = f"files/{safe_name(name)}"
        if path not in self.commit.tree:
            return []
        groups = self.commit.tree[path].peel(pygit2.Tree)
        return [(int(chunk.name or 0), chunk.id) for group in groups for chunk in group.peel(pygit2.Tree)]

    def read(self, name: str) -> Iterator[bytes]:
        return (self._store[blob].read_raw() for _, blob in self.chunks(name))


class ChunkStore:
    """Writers must hold a lock. A save counts once its ref has moved, so a kill leaves the one before."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._store = pygit2.Repository(str(path), pygit2.enums.RepositoryOpenFlag.NO_SEARCH)

    @classmethod
    def create(cls, path: Path) -> "ChunkStore":
        pygit2.settings.enable_fsync_gitdir(True)
        if not path.exists():
            unfinished = path.with_suffix(".new")
            shutil.rmtree(unfinished, ignore_errors=True)
            pygit2.init_repository(unfinished, bare=True)
            unfinished.rename(path)
        return cls(path)

    def latest(self, ref: str) -> Revision | None:
        found = self._store.references.get(ref)
        return Revision(self._store, found.peel(pygit2.Commit)) if found else None

    def every_latest(self, wanted: Callable[[str, str], bool]) -> Iterator[Revision]:
        """`wanted` is given the last part of each ref's name and its revision's id, before any is read."""
        for ref in self._store.references.iterator():
            if wanted(ref.name.rpartition("/")[2], str(ref.target)):
                yield Revision(self._store, ref.peel(pygit2.Commit))

    def store_file(
        self, file: BinaryIO, before: Chunks, size_before: int, *, only_the_ends: bool = False
    ) -> tuple[Chunks, int, bool]:
        """Its chunks, its size, and whether it is more than `before` with something added."""
        ends = [*(start for start, _ in before[1:]), size_before]

        def is_there(number: int) -> bool:
            return pygit2.hash(file.read(ends[number] - file.seek(before[number][0]))) == before[number][1]

        is_trusted = only_the_ends and before and all(map(is_there, {0, len(before) - 1}))
        kept = len(before) if is_trusted else sum(1 for _ in takewhile(is_there, range(len(before))))
        chunks, offset = before[:kept], ends[kept - 1] if kept else 0
        rewritten = len(chunks) < len(before)
        file.seek(offset)
        while data := file.read(_LARGEST_CHUNK):
            chunks.append((offset, self._store.create_blob(data)))
            offset += len(data)
        return chunks, offset, rewritten

    def save(self, ref: str, label: bytes, changed: dict[str, Chunks]) -> None:
        """Files that are not in `changed` stay as they were."""
        previous = self.latest(ref)
        files = self._store.TreeBuilder(*([previous.commit.tree["files"].id] if previous else []))
        for name, chunks in changed.items():
            files.insert(safe_name(name), self._tree_of(chunks), FileMode.TREE)
        top = self._store.TreeBuilder()
        top.insert("files", files.write(), FileMode.TREE)
        top.insert(_LABEL, self._store.create_blob(label), FileMode.BLOB)
        (self._path / f"{ref}.lock").unlink(missing_ok=True)  # left by a killed save
        author = pygit2.Signature("handover", "handover@localhost")
        parents = [previous.commit.id] if previous else []
        self._store.create_commit(ref, author, author, "Save\n", top.write(), parents)

    def _tree_of(self, chunks: Chunks) -> pygit2.Oid:
        groups = self._store.TreeBuilder()
        for first in range(0, len(chunks), _FAN_OUT):
            group = self._store.TreeBuilder()
            for offset, blob in chunks[first : first + _FAN_OUT]:
                group.insert(f"{offset:012}", blob, FileMode.BLOB)
            groups.insert(f"{first:08}", group.write(), FileMode.TREE)
        return groups.write()

    def erase(self, ref: str, runner: Repository) -> None:
        """Removes the ref, and every byte that no other ref needs."""
        (self._path / f"{ref}.lock").unlink(missing_ok=True)
        if ref in self._store.references:
            self._store.references.delete(ref)
        here = f"--git-dir={self._path}"
        process.must(runner, here, "reflog", "expire", "--expire=now", "--all")
        if any(self._path.glob("objects/pack/*.pack")):  # someone has run git gc in it
            process.must(runner, here, "repack", "-a", "-d", "-q")
        process.must(runner, here, "prune", "--expire=now")
        for leftover in self._path.glob("objects/tmp_object_*"):
            leftover.unlink()
