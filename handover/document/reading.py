"""Reading a handover."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from operator import attrgetter
from typing import NamedTuple

from handover.base.errors import Malformed
from handover.base.formatting import FLATTENED, is_flattened
from handover.base.text import decode, one_line
from handover.document.entry import Entry, read_entry
from handover.document.front_matter import FrontMatter, find_front_matter, read_front_matter
from handover.document.outline import Outline
from handover.document.sections import CLOSED, is_nearly_a_section

_NO_FIELDS = FrontMatter(follows=())
# A carried entry recurs in handover after handover, so most are read once.
_open_entry = lru_cache(maxsize=4096)(partial(read_entry, closed=False))
_closed_entry = partial(read_entry, closed=True)


class Stray(NamedTuple):
    """A well-formed entry under a heading that is nearly a thread section's."""

    line: int
    heading: str
    key: str


class Document(NamedTuple):
    front: FrontMatter
    title: str
    entries: dict[str, Entry]
    faults: tuple[Malformed, ...]
    strays: tuple[Stray, ...] = ()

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
    lines = list(map(str.rstrip, decode(data).split("\n")))
    fields = find_front_matter(lines)
    if is_flattened(data):
        raise Malformed(1, FLATTENED, "install that plugin, and restore the file with git")
    if fields is None:
        mend = "start it with `---`, `follows: [ID]`, `---`; or, if it is no handover, put _ before its name"
        raise Malformed(1, "there is no front matter between two `---` lines", mend)
    for number in fields:
        if lines[number].startswith("<<<<<<<"):
            raise Malformed(number + 1, "a merge conflict marker", "keep one side's fields, and delete it")
    front = read_front_matter(lines[fields.start : fields.stop], fields.start + 1)
    return front, Outline(lines, fields.stop + 1), fields.stop + 1


def read_document(data: bytes) -> Document:
    """Never raises: what can't be read is in `faults`."""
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
            faults.append(Malformed(first + 1, fault.cause, fault.mend))
            continue
        if (key := entry.key) in entries:
            faults.append(Malformed(first + 1, f"`{key}` is listed twice", "keep one of the two entries"))
        else:
            entries[key] = entry
    faults.sort(key=attrgetter("line"))
    return Document(front, outline.title or "", entries, tuple(faults), tuple(_strays(outline)))


def _strays(outline: Outline) -> Iterator[Stray]:
    for heading, first, item in outline.other_items:
        if is_nearly_a_section(heading, has_marked_keys=item.startswith(("`", "**", "__"))):
            with suppress(Malformed):
                yield Stray(first + 1, one_line(heading, 60), _open_entry(item).key)
