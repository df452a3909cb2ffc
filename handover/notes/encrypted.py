"""A private store as one tar archive in the age format, which hides the notes' names too."""

import hashlib
import io
import json
import os
import posixpath
import tarfile
import time
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from handover.base.errors import CannotJudge
from handover.chain.notes.log import ARCHIVE, JOURNAL, LOG
from handover.notes.age_keys import Key
from handover.notes.files import KEY_PLACE, SEALED, Files
from handover.notes.transaction import Writes
from handover.system import disk

_NAME_THE_KEY = "handover note init --encrypt --identity FILE  # with the key that encrypted them"


class SealedFile(NamedTuple):
    data: bytes
    modified: float


class EncryptedFiles(Files):
    """`key` is given only to try another than the one on record."""

    is_encrypted = True

    def __init__(self, root: Path, key: Key | None = None) -> None:
        super().__init__(root)
        self._given_key = key

    @cached_property
    def key(self) -> Key:
        if self._given_key:
            return self._given_key
        try:
            record = json.loads(disk.read_file(str(self.root.parent / KEY_PLACE)))
            return Key(record["identity"], record.get("public"))
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            raise CannotJudge("no key has been named", _NAME_THE_KEY) from None

    @property
    def why_locked(self) -> CannotJudge | None:
        return self._opened if isinstance(self._opened, CannotJudge) else None

    @cached_property
    def contents(self) -> dict[str, SealedFile]:
        """Every file. There are none while it is locked."""
        return {} if isinstance(self._opened, CannotJudge) else self._opened

    def plain_paths(self) -> list[str]:
        return sorted(path for path, is_link in self._beside.items() if not is_link and path != SEALED)

    def listing(self) -> dict[str, bool]:
        return {path: True for path, is_link in self._beside.items() if is_link} | dict.fromkeys(
            self.contents, False
        )

    def has(self, path: str) -> bool:
        if path.startswith("../"):
            return super().has(path)
        return path in self.contents or any(other.startswith(f"{path}/") for other in self.contents)

    def read(self, path: str) -> bytes:
        if path not in self.contents:
            raise FileNotFoundError(path)
        return self.contents[path].data

    def stamp(self, path: str) -> str:
        return _digest(self.contents[path].data)

    def modified(self, path: str) -> float:
        return self.contents[path].modified

    def on_disk(self, changes: Writes) -> Writes:
        contents = {path: file for path, file in self.contents.items() if path not in changes}
        contents |= {
            path: SealedFile(data, time.time()) for path, data in changes.items() if data is not None
        }
        return {SEALED: self.key_if_open().encrypt(_packed(contents))}

    def key_if_open(self) -> Key:
        if self.why_locked:
            raise self.why_locked
        return self.key

    def sealed_with(self, key: Key) -> Writes:
        """With the plain files taken in."""
        return {SEALED: key.encrypt(_packed(self.with_plain_files())), **dict.fromkeys(self.plain_paths())}

    def with_plain_files(self) -> dict[str, SealedFile]:
        """Where a name is taken, a log or a journal gains its lines, and any other file is archived."""
        contents = dict(self.contents)
        for path in self.plain_paths():
            plain = SealedFile(super().read(path), super().modified(path))
            sealed = contents.setdefault(path, plain)
            if sealed.data == plain.data:
                continue
            if path == LOG or path.startswith(f"{JOURNAL}/"):
                known = sealed.data.splitlines()
                added = [line for line in plain.data.splitlines() if line not in known]
                contents[path] = plain._replace(data=b"\n".join([*known, *added, b""]))
            else:
                contents[f"{ARCHIVE}/plain-{_digest(plain.data)}/{path}"] = plain
        return contents

    @cached_property
    def _beside(self) -> dict[str, bool]:
        return super().listing()

    @cached_property
    def _opened(self) -> dict[str, SealedFile] | CannotJudge:
        archive = self.root / SEALED
        try:
            key = self.key
            if not archive.exists():
                return {}
            if (data := key.decrypt(archive.read_bytes())) is None:
                cause = f"{key.path} doesn't open {archive}, so it is another key, or that file is damaged"
                raise CannotJudge(cause, _NAME_THE_KEY)
            return _unpacked(data, archive)
        except CannotJudge as error:
            return CannotJudge(f"private notes are locked: {error.message}", error.mend)


def record_of(key: Key) -> bytes:
    """Where the key is, and nothing secret."""
    return json.dumps({"identity": key.path, "public": key.public}).encode() + b"\n"


def _packed(contents: dict[str, SealedFile]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", encoding="utf-8") as archive:
        for path, (data, modified) in sorted(contents.items()):
            member = tarfile.TarInfo(path)
            member.size, member.mtime, member.mode = len(data), int(modified), 0o600
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def _unpacked(data: bytes, place: Path) -> dict[str, SealedFile]:
    contents = {}
    try:
        with tarfile.open(fileobj=io.BytesIO(data), mode="r:", encoding="utf-8") as archive:
            for member in (member for member in archive if not member.isdir()):
                path = posixpath.normpath(member.name)
                if os.path.isabs(path) or path.startswith("../") or not member.isfile():
                    raise tarfile.TarError
                contents[path] = SealedFile(
                    data[member.offset_data : member.offset_data + member.size], member.mtime
                )
    except tarfile.TarError:
        raise CannotJudge(f"{place} is not a tar archive of a store's files", "restore a backup") from None
    return contents


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
