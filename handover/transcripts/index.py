"""A disposable copy of each session's messages, in blocks that a search can pass over unread.

It holds what the readers made of the session, so it knows no agent's format. A file is named for the
revision and for the code that read it, and so is never out of date: it is there, or it is not.
"""

import hashlib
import marshal
import os
import shutil
import struct
import sys
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import handover
from handover.snapshot import private
from handover.system import portable
from handover.transcripts.archive import Archive, Saved, file_name
from handover.transcripts.messages import TranscriptMessage, messages
from handover.transcripts.vocabulary import Sieve, vocabulary

# A message, and which of its line's messages it is, from 1.
Numbered = tuple[TranscriptMessage, int]

# In characters. Smaller blocks repeat more words, and larger ones cost more for each match.
_BLOCK_SIZE = 1 << 18
# A message costs about this much beside its text.
_MESSAGE_SIZE = 100
# A block is these four numbers, its vocabulary and its deflated messages. An empty one ends the file.
# The numbers are how many messages it has, the two sizes, and the vocabulary's checksum.
_HEADER = struct.Struct("<4I")
_UNUSABLE = (OSError, ValueError, struct.error, zlib.error)


def read(archive: Archive, sieve: Sieve) -> Iterator[tuple[Saved, Iterator[Numbered]]]:
    """Oldest first, the sessions and messages that the sieve can't rule out."""
    names = set()

    def may_match(name: str, revision: str) -> bool:
        names.add(name)
        with suppress(*_UNUSABLE), open(_place(archive, name, revision), "rb") as file:
            return any(body for _, body in _blocks(file, sieve))
        return True

    sessions = archive.sessions(may_match)
    # A version from before the index leaves it behind when it erases a session.
    with suppress(OSError):
        for name in set(os.listdir(archive.index_folder)) - names:
            shutil.rmtree(archive.index_folder / name)
    return ((saved, _messages(archive, saved, sieve)) for saved in sessions)


def prepare(archive: Archive, session_ids: Iterable[str]) -> None:
    """Does now what the next search would have to do for these sessions."""
    names = set(map(file_name, session_ids))
    for saved in archive.sessions(lambda name, _: name in names):
        with suppress(OSError):
            _made(archive, saved)


def _messages(archive: Archive, saved: Saved, sieve: Sieve) -> Iterator[Numbered]:
    passed = 0
    try:
        with open(_made(archive, saved), "rb") as file:
            for count, body in _blocks(file, sieve):
                if body:
                    yield from (
                        (TranscriptMessage(*row), nth) for row, nth in marshal.loads(zlib.decompress(body))
                    )
                passed += count
    except _UNUSABLE:  # it is damaged, or can't be written
        shutil.rmtree(archive.index_folder / file_name(saved.session.id), ignore_errors=True)
        yield from islice(_numbered(saved), passed, None)


def _numbered(saved: Saved) -> Iterator[Numbered]:
    on_this_line: Counter[tuple[str, int]] = Counter()
    for message in messages(saved):
        on_this_line[message.file, message.line] += 1
        yield message, on_this_line[message.file, message.line]


def _blocks(file: BinaryIO, sieve: Sieve) -> Iterator[tuple[int, bytes]]:
    """Each one's count of messages and, unless the sieve rules them out, the messages."""
    while True:
        count, words_size, body_size, checksum = _HEADER.unpack(file.read(_HEADER.size))
        words = file.read(words_size)
        if _checksum(count, body_size, words) != checksum:
            raise ValueError("a damaged block")
        if not count:
            return
        if sieve(words):
            yield count, file.read(body_size).ljust(body_size)  # one that was cut short must fail to inflate
        else:
            file.seek(body_size, os.SEEK_CUR)
            yield count, b""


def _checksum(count: int, body_size: int, words: bytes) -> int:
    return zlib.crc32(words, zlib.crc32(b"%d %d" % (count, body_size)))


def _made(archive: Archive, saved: Saved) -> Path:
    """It takes no lock, so that no hook waits for a search."""
    place = Path(_place(archive, file_name(saved.session.id), saved.revision.id))
    if place.exists():
        return place
    shutil.rmtree(place.parent, ignore_errors=True)
    unfinished = place.with_suffix(f".{os.getpid()}")
    with private.owner_only():
        place.parent.mkdir(parents=True, exist_ok=True)
        with open(unfinished, "wb") as file:
            # From here on, erasing the session takes this file with it.
            if archive.was_removed(saved.session.id):
                raise FileNotFoundError(place)
            file.writelines(map(_packed, _in_blocks(_numbered(saved))))
    portable.replace(unfinished, place)
    return place


def _in_blocks(numbered: Iterable[Numbered]) -> Iterator[list[Numbered]]:
    block: list[Numbered] = []
    size = 0
    for message, nth in numbered:
        block.append((message, nth))
        size += len(message.text) + _MESSAGE_SIZE
        if size >= _BLOCK_SIZE:
            yield block
            block, size = [], 0
    if block:
        yield block
    yield []


def _packed(block: list[Numbered]) -> bytes:
    words = vocabulary(message.text for message, _ in block)
    body = zlib.compress(marshal.dumps([(tuple(message), nth) for message, nth in block]), 1)
    return (
        _HEADER.pack(len(block), len(words), len(body), _checksum(len(block), len(body), words))
        + words
        + body
    )


def _place(archive: Archive, name: str, revision: str) -> str:
    return f"{archive.index_folder}/{name}/{revision}-{_code_digest()}"


@cache
def _code_digest() -> str:
    """Changes with any reader, and with Python, whose idea of letter case and of `marshal` may change."""
    digest = hashlib.sha256(f"{handover.__version__} {sys.version_info[:2]}".encode())
    for package in ("agents", "transcripts"):
        for source in sorted(Path(handover.__file__).with_name(package).rglob("*.py")):
            digest.update(source.read_bytes())
    return digest.hexdigest()[:16]
