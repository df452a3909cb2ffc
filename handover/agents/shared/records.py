"""The JSON records in events and transcripts. No agent promises their shape, so any shape is tolerated."""

import json
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, BinaryIO, cast

if TYPE_CHECKING:
    from pathlib import Path

PERSON = "person"
AGENT = "agent"
THINKING = "thinking"
TOOL_CALL = "tool-call"
TOOL_RESULT = "tool-result"
OTHER = "other"
ROLES = (PERSON, AGENT, THINKING, TOOL_CALL, TOOL_RESULT, OTHER)

COMPRESSED = ".zst"

# So many of the last bytes that were read tell whether a file has only grown.
_SEALED = 4096
_BLOCK = 1 << 20

Record = dict[str, Any]
# A role and its text.
Part = tuple[str, str]


def as_record(line: bytes) -> Record:
    """Empty if the line is no JSON object."""
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return record if isinstance(record, dict) else {}


def text_at(value: Any, *path: str) -> str:
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value if isinstance(value, str) else ""


def records_at(value: Any, *path: str) -> list[Record]:
    """The objects in the list that is there."""
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def is_within(folder: str, top: "Path") -> bool:
    """For the folder in which a session ran. A repository inside `top` is another project."""
    place = top / folder
    if not (os.path.isabs(folder) and place.is_relative_to(top)):
        return False
    between = [place, *place.parents][: len(place.parts) - len(top.parts)]
    return not any(_is_a_repository(one / ".git") for one in between)


def _is_a_repository(link: "Path") -> bool:
    """A linked worktree belongs to the project around it."""
    return link.is_dir() or (link.is_file() and b"/worktrees/" not in link.read_bytes())


@contextmanager
def open_transcript(path: os.PathLike[str]) -> Iterator[BinaryIO]:
    """A compressed one reads as the file that it was made from."""
    if not os.fspath(path).endswith(f".jsonl{COMPRESSED}"):
        with open(path, "rb") as file:
            yield file
        return
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
    try:
        with zstd.open(path) as unpacked:
            yield cast(BinaryIO, unpacked)
    except (zstd.ZstdError, EOFError) as error:
        raise OSError(None, f"it can't be unpacked: {error}", os.fspath(path)) from None


def first_record(path: os.PathLike[str]) -> Record:
    """Empty if the file can't be read."""
    try:
        with open_transcript(path) as file:
            return as_record(file.readline())
    except OSError:
        return {}


def lines_with(path: os.PathLike[str], words: tuple[bytes, ...], bookmark: Record | None) -> list[bytes]:
    """Those with any of the words. `bookmark` is kept between calls, so that only new lines are searched."""
    bookmark = {} if bookmark is None else bookmark
    with open(path, "rb") as file:

        def seal(end: int) -> int:
            file.seek(max(end - _SEALED, 0))
            return zlib.crc32(file.read(min(end, _SEALED)))

        end, starts = bookmark.get("end", 0), bookmark.get("starts", [])
        if seal(end) != bookmark.get("seal"):  # it has been rewritten
            end, starts = file.seek(0), []
        last = b""
        while block := file.read(_BLOCK) + file.readline():
            whole = block.rfind(b"\n") + 1
            found = (hit.start() for word in words for hit in re.finditer(re.escape(word), block[:whole]))
            starts += sorted({end + block.rfind(b"\n", 0, at) + 1 for at in found})
            end += whole
            if last := block[whole:]:  # it may still be being written
                break
        bookmark.update(end=end, starts=starts, seal=seal(end))
        return [file.readline() for _ in map(file.seek, starts)] + (
            [last] if any(word in last for word in words) else []
        )


def unfinished(items: Iterable[Record], text_field: str) -> list[str]:
    """The texts of the todos that are neither done nor dropped."""
    ended = ("completed", "cancelled", "deleted")
    return [text_at(item, text_field) for item in items if item.get("status") not in ended]


def flat(value: Any) -> str:
    """The text in a string, in a list of blocks, or in a tool's arguments."""
    if isinstance(value, list):
        return "\n".join(map(flat, value))
    if not isinstance(value, dict):
        return "" if value is None else str(value)
    if value.get("type") in ("image", "input_image"):
        return "[image]"
    if isinstance(value.get("text"), str) and value.keys() <= {"type", "text", "annotations"}:
        return str(value["text"])
    return "\n".join(f"{name}: {flat(part)}" for name, part in value.items())


def said(role: Any, text: str, from_user: Callable[[str], Part]) -> Part:
    return from_user(text) if role == "user" else (AGENT if role == "assistant" else OTHER, text)


def content_parts(role: Any, content: Any, from_user: Callable[[str], Part]) -> Iterator[Part]:
    """A message whose content is text, or blocks as in Anthropic's Messages API."""
    for block in content if isinstance(content, list) else [{"type": "text", "text": flat(content)}]:
        kind = text_at(block, "type")
        if kind == "text":
            yield said(role, text_at(block, "text"), from_user)
        elif kind == "thinking":
            yield THINKING, text_at(block, "thinking")
        elif kind == "tool_use":
            yield TOOL_CALL, f"{text_at(block, 'name')}\n{flat(block.get('input'))}"
        elif kind == "tool_result":
            yield TOOL_RESULT, flat(block.get("content"))
        else:
            yield OTHER, flat(block)
