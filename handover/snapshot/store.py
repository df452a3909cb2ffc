"""Handovers and configurations by blob, each read once."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress

from handover.base.config import CONFIG_FILE, Config
from handover.base.errors import Malformed
from handover.chain.notes.log import log_lines
from handover.document.reading import Document, read_document, unreadable
from handover.git.files import LINK, ON_DISK
from handover.git.objects import Objects
from handover.git.repository import Repository
from handover.snapshot.cache.for_hooks import config_from
from handover.snapshot.relations import GitRelations
from handover.system import disk


class Store:
    def __init__(self, repository: Repository, objects: Objects) -> None:
        self._repository = repository
        self._objects = objects
        self.relations = GitRelations(repository, objects)
        self._documents: dict[str, Document] = {}
        self._configs: dict[str | None, Config] = {None: Config()}

    def __getitem__(self, blob: str) -> Document:
        if blob not in self._documents:
            try:
                self._documents[blob] = read_document(self.bytes_of(blob))
            except Malformed as fault:
                self._documents[blob] = unreadable(fault)
        return self._documents[blob]

    def prefetch(self, blobs: Iterable[str]) -> None:
        wanted = [blob for blob in dict.fromkeys(blobs) if blob not in self._documents and ":" not in blob]
        for found in self._objects.blobs(wanted):
            self._documents[found.id] = read_document(found.data)

    def hold(self, name: str, data: bytes) -> str:
        """A blob for a handover that is not written yet."""
        self._documents[f"planned:{name}"] = read_document(data)
        return f"planned:{name}"

    def forget_the_disk(self) -> None:
        self._documents = {blob: read for blob, read in self._documents.items() if ON_DISK not in blob}

    def bytes_of(self, blob: str) -> bytes:
        path = os.path.join(self._repository.top, blob.removeprefix(ON_DISK))
        if blob.startswith(LINK) or (blob.startswith(ON_DISK) and os.path.islink(path)):
            raise Malformed(1, "it is a symbolic link", "put the file itself in its place")
        if blob.startswith(ON_DISK):
            return disk.read_file(path)
        return next(self._objects.blobs([blob])).data

    def contents(self, blobs: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """Each that can be read, with one request to git for all."""
        wanted = dict.fromkeys(blobs)
        for found in self._objects.blobs([blob for blob in wanted if ":" not in blob]):
            yield found.id, found.data
        for blob in (blob for blob in wanted if ":" in blob):
            # A file on disk may have been archived since it was listed.
            with suppress(Malformed, FileNotFoundError):
                yield blob, self.bytes_of(blob)

    def log_lines(self, blob: str) -> set[str]:
        return log_lines(self.bytes_of(blob))

    def config_blob(self, revision: str) -> str | None:
        """The index is the empty revision."""
        return self._objects.top_level_blob(revision, CONFIG_FILE)

    def config(self, blob: str) -> Config:
        try:
            return config_from(self.bytes_of(blob), self._repository.git_dir)
        except Malformed as fault:
            raise fault.in_file(self._repository.shown(CONFIG_FILE)) from None

    def old_config(self, blob: str | None) -> Config:
        """A broken configuration in an old commit reads as the defaults."""
        if blob is not None and blob not in self._configs:
            try:
                data = self.bytes_of(blob)
                self._configs[blob] = config_from(data, self._repository.git_dir, current=False)
            except Malformed:
                self._configs[blob] = Config()
        return self._configs[blob]
