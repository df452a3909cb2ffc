"""A session with its likely secrets masked."""

import json
import re
from collections.abc import Iterable, Iterator

from handover.base.secrets import Masker
from handover.transcripts.archive import Saved
from handover.transcripts.messages import Message

_STRING = r'"(?:[^"\\]++|\\.)*+"'
# In valid JSON: a member's name, a string or a number, or the one and then the other.
_MEMBER = re.compile(
    rf"(?:(?P<name>{_STRING})(?P<colon>\s*:\s*)|(?=[\"\d-]))(?P<value>{_STRING}|-?\d[\d.eE+-]*)?"
)


def masked_messages(messages: Iterable[Message]) -> Iterator[Message]:
    masker, previous = Masker(), None
    for message in messages:
        # In a file of plain text each line is a message, so a key goes on through several.
        masker.in_key &= (message.file, message.role) == previous and "\n" not in message.text
        previous = message.file, message.role
        yield message._replace(text=masker.mask(message.text))


def masked_lines(saved: Saved, name: str) -> Iterator[bytes]:
    """JSON stays JSON, and a line with no secret keeps its bytes."""
    masker = Masker()
    # A file may be one value, spread over many lines.
    opens_a_value = next(saved.lines(name), b"").strip() in (b"{", b"[")
    spread = opens_a_value and _is_json(_text(b"".join(saved.revision.read(name))))
    for line in map(_text, saved.lines(name)):
        if spread or _is_json(line):
            masked = _MEMBER.sub(lambda member: _masked_member(member, masker), line)
        else:
            masked = masker.mask(line)
        yield masked.encode(errors="surrogateescape")


def _text(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def _is_json(text: str) -> bool:
    try:
        json.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return False
    return True


def _masked_member(member: re.Match[str], masker: Masker) -> str:
    name, colon, value = member.group("name", "colon", "value")
    if not name:
        return _masked_value(value, masker) if value else ""
    # A key may go on through a list of lines, as in a patch, but not into the next member.
    masker.in_key = False
    masked = _masked_value(value, masker, f"{json.loads(name)}: ") if value else ""
    return _masked_value(name, Masker()) + colon + masked


def _masked_value(token: str, masker: Masker, label: str = "") -> str:
    text = json.loads(token) if token.startswith('"') else token
    masked = masker.mask(text, label=label)
    return token if masked == text else json.dumps(masked)
