"""The fields at the top of a handover."""

import datetime
import re
from typing import NamedTuple

from handover.base.config import FORMAT
from handover.base.errors import Malformed
from handover.base.formatting import listed, quoted
from handover.document import session_work

# Text that YAML reads back as itself when it is written without quotes.
_WORD = r"(?!(?:null|Null|NULL)\b)[A-Za-z0-9][A-Za-z0-9._-]*"
_PLAIN = r"(?!(?:null|Null|NULL)$)[^\W_](?:[\w.'+@-]++|:(?=\d)| (?=\w))*+"
_AS_WRITTEN = re.compile(
    rf"format: {FORMAT}\nfollows:( \[(?:{_WORD}(?:, {_WORD})*)?\]|(?:\n  - {_WORD})+)"
    + "".join(rf"(?:\n{name}: ({_PLAIN})$)?" for name in ("date", "author", "base", "session"))
    + r"(\nbranch: (?s:.*))?",
    re.MULTILINE,
)
FIELDS = ("format", "follows", "date", "author", "base", "session")


class FrontMatter(NamedTuple):
    follows: tuple[str, ...]
    date: str | None = None
    author: str | None = None
    base: str | None = None
    session: str | None = None
    # The lines of any further fields, as they were written.
    unknown: tuple[str, ...] = ()
    follows_line: int = 3

    @property
    def moment(self) -> datetime.datetime | None:
        """A `date` without a zone is UTC, so that every machine reads it alike."""
        if self.date is None:
            return None
        moment = datetime.datetime.fromisoformat(self.date)
        return moment if moment.tzinfo else moment.replace(tzinfo=datetime.UTC)

    @property
    def time(self) -> int | None:
        return int(moment.timestamp()) if (moment := self.moment) else None

    @property
    def utc_offset(self) -> int | None:
        """In seconds. None if `date` names no zone."""
        offset = datetime.datetime.fromisoformat(self.date).utcoffset() if self.date else None
        return None if offset is None else int(offset.total_seconds())

    @property
    def work(self) -> session_work.SessionWork | None:
        return session_work.work_in(self.unknown)

    def lines(self) -> list[str]:
        follows = listed("follows", [_scalar(name, _WORD) for name in self.follows])
        known = [f"{name}: {_scalar(value, _PLAIN)}" for name in FIELDS[2:] if (value := getattr(self, name))]
        return ["---", f"format: {FORMAT}", *follows, *known, *self.unknown, "---"]


def _scalar(text: str, plain: str) -> str:
    return text if re.fullmatch(plain, text) else quoted(text)


def find_front_matter(lines: list[str]) -> range | None:
    """The lines between the two `---`."""
    start = next((number for number, line in enumerate(lines) if line), 0)
    if lines[start] != "---":
        return None
    end = next((n for n in range(start + 1, len(lines)) if lines[n] in ("---", "...")), None)
    return None if end is None else range(start + 1, end)


def read_front_matter(lines: list[str], first_line: int) -> FrontMatter:
    # What the tool wrote is read without YAML, whose import and parse would dominate a check.
    written = _AS_WRITTEN.fullmatch("\n".join(lines))
    if written and (not written[6] or re.fullmatch(session_work.AS_WRITTEN, written[6])):
        follows = tuple(dict.fromkeys(re.findall(r"\w[\w.-]*", written[1])))
        further = tuple((written[6] or "").split("\n")[1:])
        front = FrontMatter(follows, written[2], written[3], written[4], written[5], further, first_line + 1)
        return _checked(front, first_line + 2)
    return read_as_yaml(lines, first_line)


def read_as_yaml(lines: list[str], first_line: int) -> FrontMatter:
    from handover.base.yaml_text import read_fields

    fields = read_fields("\n".join(lines), first_line)

    def text(name: str) -> str | None:
        value = fields[name].value if name in fields else None
        if value is not None and not isinstance(value, str):
            raise Malformed(fields[name].line, f"`{name}` must be plain text", "put it in quotes")
        return (value and value.strip()) or None

    version = text("format") or str(FORMAT)
    if version != str(FORMAT):
        if re.fullmatch(r"[1-9][0-9]*", version):
            cause = f"format {version[:20]} is newer than this tool's, {FORMAT}"
            raise Malformed(fields["format"].line, cause, "upgrade handover")
        raise Malformed(fields["format"].line, f"`{version[:20]}` is no format", f"write `format: {FORMAT}`")
    mend = "write `follows: [ID]` with the id of the handover before, or `follows: []` in the first"
    if "follows" not in fields:
        raise Malformed(first_line, "the field `follows` is missing", mend)
    node = fields["follows"]
    named = node.value if isinstance(node.value, list) else [node] if node.value else []
    follows = [child.value.strip() for child in named if isinstance(child.value, str)]
    if len(follows) < len(named):
        raise Malformed(node.line, "`follows` must be a list of ids", mend)
    starts = [field.line - first_line for field in fields.values()]
    unknown = [
        line
        for name, start, end in zip(fields, starts, [*starts[1:], len(lines)], strict=True)
        if name not in FIELDS
        for line in lines[start:end]
    ]
    date, author, base, session = map(text, FIELDS[2:])
    front = FrontMatter(tuple(dict.fromkeys(follows)), date, author, base, session, tuple(unknown), node.line)
    return _checked(front, fields["date"].line if date else first_line)


def _checked(front: FrontMatter, date_line: int) -> FrontMatter:
    try:
        _ = front.time
    except (ValueError, OverflowError):
        mend = "write it as `date: 2026-01-31T17:30:00+01:00`"
        raise Malformed(date_line, f"`{front.date}` is not a real ISO date", mend) from None
    return front
