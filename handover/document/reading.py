"""Reading a handover."""

import re
from functools import lru_cache, partial
from operator import attrgetter
from typing import NamedTuple

from handover.base.errors import Malformed
from handover.base.text import decode
from handover.document.entry import Entry, read_entry
from handover.document.front_matter import FrontMatter, find_front_matter, read_front_matter
from handover.document.outline import CLOSED, Outline

_NO_FIELDS = FrontMatter(follows=())
_PLAIN = re.compile(
    r"""---\n(format:\ 1(?:\n[a-z]++:\ .++(?<!\s))++)\n---\n
        \#\ (?!(?i:[*_]*(?:open|closed)\s))(\S.*+(?<![\s\#]))\n\n (?:[A-Za-z].*+\n++)*+
        \#\#\ Open\ threads\n((?:\n-\ `.++)++)\n (?:\n\#\#\ Closed\ threads\n((?:\n-\ `.++)++)\n)?""",
    re.VERBOSE,
)
_KEY_OF = attrgetter("key")
# A carried entry recurs in handover after handover, so most are read once.
_open_entry = lru_cache(maxsize=4096)(partial(read_entry, closed=False))
_closed_entry = partial(read_entry, closed=True)


class Document(NamedTuple):
    front: FrontMatter
    title: str
    entries: dict[str, Entry]
    faults: tuple[Malformed, ...]

    @property
    def is_join(self) -> bool:
        return len(self.front.follows) > 1

    @property
    def is_placed(self) -> bool:
        """Whether `follows` could be read."""
        return self.front is not _NO_FIELDS


def unreadable(fault: Malformed) -> Document:
    return Document(_NO_FIELDS, "", {}, (fault,))


def split_document(data: bytes) -> tuple[FrontMatter, Outline, int]:
    """The fields, the body's outline, and the line at which the body starts."""
    lines = [line.rstrip() for line in decode(data).split("\n")]
    fields = find_front_matter(lines)
    if fields is None:
        fix = "start it with `---`, `follows: [ID]`, `---`; or, if it is no handover, put _ before its name"
        raise Malformed(1, "there is no front matter between two `---` lines", fix)
    for number in (number for number in fields if lines[number].startswith("<<<<<<<")):
        raise Malformed(number + 1, "a merge conflict marker", "keep one side's fields, and delete it")
    front = read_front_matter(lines[fields.start : fields.stop], fields.start + 1)
    return front, Outline(lines, fields.stop + 1), fields.stop + 1


def read_document(data: bytes) -> Document:
    """Never raises: what can't be read is in `faults`."""
    try:
        return _read_if_plain(decode(data)) or read_line_by_line(data)
    except Malformed:
        return read_line_by_line(data)


def _read_if_plain(text: str) -> Document | None:
    """Skips the outline where nothing could hide or continue an entry, which halves the cost of a check."""
    plain = _PLAIN.fullmatch(text)
    if not plain:
        return None
    fields, title, still_open, closed = plain.groups("")
    found = [*map(_open_entry, still_open.split("\n- ")[1:]), *map(_closed_entry, closed.split("\n- ")[1:])]
    entries = dict(zip(map(_KEY_OF, found), found, strict=True))
    return (
        Document(read_front_matter(fields.split("\n"), 2), title, entries, ())
        if len(entries) == len(found)
        else None
    )


def read_line_by_line(data: bytes) -> Document:
    try:
        front, outline, _ = split_document(data)
    except Malformed as fault:
        return unreadable(fault)
    entries: dict[str, Entry] = {}
    faults = outline.faults
    for section, first, _, item in outline.items:
        try:
            entry = _closed_entry(item) if section == CLOSED else _open_entry(item)
        except Malformed as fault:
            faults.append(Malformed(first + 1, fault.cause, fault.fix))
            continue
        if entry.key in entries:
            faults.append(
                Malformed(first + 1, f"`{entry.key}` is listed twice", "keep one of the two entries")
            )
        else:
            entries[entry.key] = entry
    return Document(front, outline.title or "", entries, tuple(sorted(faults, key=attrgetter("line"))))
