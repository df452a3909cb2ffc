"""One note: its fields, its text, and below that its earlier texts and open claims."""

import datetime
import hashlib
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import PurePosixPath

from handover.base.errors import Malformed
from handover.base.formatting import FLATTENED, UNFLATTEN, gist, is_flattened, with_line_ends_of
from handover.base.text import decode, is_date, tidy, today
from handover.document.front_matter import find_front_matter
from handover.notes.fields import Fields, Value, is_storable

TYPES = ("user", "feedback", "project", "reference", "fact", "decision", "context", "procedure", "reflection")
TEMPLATES = {
    "feedback": "**Rule:** {}\n\n**Why:**\n\n**How to apply:**",
    "reflection": "**Goal:** {}\n\n**Approach:**\n\n**What worked:**\n\n**What to change:**",
}
# The name under which a change gives a note's text, beside its fields.
TEXT = "text"

_MARK = "<!-- handover:"
HISTORY = f"{_MARK} earlier texts and open claims -->"
CLAIM = re.compile(rf"(?m)^{_MARK} claim (.*) -->[ \t]*\n*(?:>.*\n?)*")
_CONFLICT = "<<<<<<< "
_FENCE = re.compile(r" {0,3}(`{3,}(?=[^`]*$)|~{3,})(.*)")

FieldValues = dict[str, Value]


def days_since(date: str) -> int:
    return (datetime.date.today() - datetime.date.fromisoformat(date)).days


def as_text(text: str) -> str:
    """Text from outside, which can't pose as history or a claim."""
    return tidy(text).replace(_MARK, "&lt;!-- handover:")


def as_line(text: str) -> str:
    return as_text(" ".join(text.split()))


def unfenced(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Those outside fenced code, with their indexes."""
    fence = ""
    for number, line in enumerate(lines):
        found = _FENCE.match(line)
        if line == HISTORY or (fence and found and found[1].startswith(fence) and not found[2].strip()):
            fence = ""
        elif found:
            fence = fence or found[1]
        elif not fence:
            yield number, line


def _conflicts(lines: list[str]) -> list[int]:
    """Where each starts. A marker in fenced code is only quoted."""
    return [n for n, line in unfenced(lines) if line.startswith(_CONFLICT)] if "=======" in lines else []


def _is_day(value: object) -> bool:
    return isinstance(value, str) and is_date(value)


def _is_list(value: object) -> bool:
    return isinstance(value, list) and all(map(is_storable, value))


# What a claim may change, and to what.
_CLAIMABLE: dict[str, Callable[[object], bool]] = {
    **dict.fromkeys(("description", "source", TEXT), is_storable),
    **dict.fromkeys(("tags", "threads", "paths"), _is_list),
    **dict.fromkeys(("expires", "pinned"), lambda value: value is None or _is_day(value)),
}


@dataclass
class Claim:
    id: str
    by: str
    on: str
    # The fingerprint of the text that its author saw.
    against: str
    change: FieldValues

    @classmethod
    def read(cls, record: str, line: int) -> "Claim":
        """Raises Malformed."""
        cause, mend = "a claim's comment has been damaged", "restore it, or delete the claim"
        try:
            claim = cls(**json.loads(record))
        except (ValueError, TypeError, RecursionError):
            raise Malformed(line, cause, mend) from None
        if not all(map(is_storable, (claim.id, claim.by, claim.against))) or not isinstance(
            claim.change, dict
        ):
            raise Malformed(line, cause, mend)
        if not _is_day(claim.on):
            raise Malformed(line, f"{cause}: its `on` is no date as YYYY-MM-DD", mend)
        for name, value in claim.change.items():
            if name not in _CLAIMABLE or not _CLAIMABLE[name](value):
                raise Malformed(line, f"{cause}: it can't set {json.dumps(name)} to that", mend)
        return claim

    def values(self) -> dict[str, str]:
        return {name: ", ".join(it) if isinstance(it, list) else it or "" for name, it in self.change.items()}

    @property
    def wording(self) -> str:
        return "\n".join(f"{name}: {value or '(none)'}" for name, value in self.values().items())

    def block(self) -> str:
        record = json.dumps(asdict(self), ensure_ascii=False).replace(">", "\\u003e")
        lines = [f"**Unconfirmed claim {self.id}**, by {self.by} on {self.on}:", *self.wording.split("\n")]
        return "\n".join([f"{_MARK} claim {record} -->", "", *(f"> {line}".rstrip() for line in lines)])


class Note:
    """`path` is within its store. Raises Malformed."""

    def __init__(self, path: str, data: bytes = b"") -> None:
        self.path = path
        self.data = data
        lines = decode(data).split("\n")
        if marked := _conflicts(lines):
            raise Malformed(
                marked[0] + 1,
                "a merge conflict marker",
                "keep both sides' claims and earlier texts, and delete it",
            )
        front = find_front_matter([line.rstrip() for line in lines])
        self.fields = Fields(lines[front.start : front.stop] if front else [])
        if repeated := self.fields.repeated():
            raise Malformed(2, f"`{repeated}` is repeated in the front matter", "keep one of them")
        text, _, history = "\n".join(lines[front.stop + 1 :] if front else lines).partition(HISTORY)
        self.text = text.strip("\n")
        self.claims: list[Claim] = []
        # By id, for those of them that have a file of their own. The first release kept them all in the note.
        self.claim_files: dict[str, str] = {}
        # Damage past which the rest of the note is read. A damaged claim stays among the earlier texts.
        self.fault = Malformed(1, FLATTENED, UNFLATTEN) if is_flattened(data) else None
        for found in CLAIM.finditer(history):
            try:
                self.claims.append(Claim.read(found[1], len(lines) - found.string.count("\n", found.start())))
                history = history.replace(found[0], "", 1)
            except Malformed as fault:
                self.fault = self.fault or fault
        self.earlier = re.sub(r"\n{3,}", "\n\n", history).strip()

    @property
    def stem(self) -> str:
        return self.path.rpartition("/")[2].removesuffix(".md")

    @property
    def slug(self) -> str:
        kind, _, rest = self.stem.partition("_")
        return rest if kind in TYPES and rest else self.stem

    @property
    def name(self) -> str:
        return self.fields.text("name") or self.slug

    @property
    def type(self) -> str:
        prefix = self.stem.partition("_")[0]
        return self.fields.word("type").lower() or (prefix if prefix in TYPES else "context")

    @property
    def description(self) -> str:
        return self.fields.text("description") or self.text.strip().partition("\n")[0].lstrip("# ").strip()

    @property
    def owner(self) -> str:
        return self.fields.text("owner")

    @property
    def threads(self) -> list[str]:
        return [key.lower() for key in self.fields.items("threads")]

    @property
    def paths(self) -> list[str]:
        """Globs for the files that it is about."""
        return list(self.fields.items("paths"))

    @property
    def is_pinned(self) -> bool:
        return self.fields.word("pinned").lower() not in ("", "false", "no")

    @property
    def is_archived(self) -> bool:
        return PurePosixPath(self.path).parts[0] == "archive"

    @property
    def merged_into(self) -> str:
        return self.fields.text("merged_into")

    @property
    def is_live(self) -> bool:
        return not self.is_archived and not self.merged_into

    @property
    def is_expired(self) -> bool:
        return (self.date("expires") or "9999") < today()

    @property
    def touched(self) -> str | None:
        return max(filter(None, map(self.date, ("created", "updated", "modified"))), default=None)

    @property
    def fingerprint(self) -> str:
        """Of its description and text. A formatter doesn't change it."""
        return _digest(gist(self.description), gist(self.text))

    def is_as_seen_by(self, claim: Claim) -> bool:
        """The first release took a fingerprint of the exact text."""
        return claim.against in (self.fingerprint, _digest(self.description, self.text))

    def values(self) -> dict[str, str]:
        """All that a change can touch, as text."""
        return {
            "description": self.description,
            TEXT: self.text,
            **{name: ", ".join(self.fields.items(name)) for name in ("tags", "threads")},
            **{name: self.fields.text(name) for name in ("source", "expires", "pinned", "type", "owner")},
        }

    def date(self, name: str) -> str | None:
        day = self.fields.word(name)[:10]
        return day if is_date(day) else None

    def strike(self, label: str, text: str) -> None:
        # An escaped tilde can't end the stroke early, or make a code fence of it.
        lines = (re.sub(r"^~|~$|~(?=~)|(?<=~)~", r"\\~", line.strip()) for line in text.split("\n"))
        struck = "\n".join(line and f"~~{line}~~" for line in lines)
        self.earlier = f"{self.earlier}\n\n{label}:\n\n{struck}".strip()

    def render(self) -> bytes:
        blocks = ["\n".join(["---", *self.fields.lines(), "---"]), self.text]
        claims = [claim.block() for claim in self.claims if claim.id not in self.claim_files]
        if self.earlier or claims:
            blocks += [HISTORY, self.earlier, *claims]
        lines = "\n\n".join(filter(None, blocks)).split("\n")
        for number in _conflicts(lines):
            lines[number] = f"\\{lines[number]}"
        return with_line_ends_of(self.data, "\n".join(lines) + "\n")


def _digest(description: str, text: str) -> str:
    return hashlib.sha256(f"{description}\0{text}".encode()).hexdigest()[:12]
