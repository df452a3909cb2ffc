"""What a store's log says of each note: who wrote it and when, and so its revision."""

import datetime
import re
from functools import cache
from typing import NamedTuple

from handover.base.formatting import reads_alike
from handover.chain.notes.log import bare, lines_in
from handover.notes.note import TEXT, Note

_LINE = re.compile(r"- (\d\S+) (.*?>): ([a-z]+) (.*)")
_MARK = re.compile(r", revision (\d{1,9}), text ([0-9a-f]{12})(?:, changed ([a-z ]+))?$")
# What follows each verb.
_ACTS = {
    **dict.fromkeys(("add", "update", "share"), r"(?P<path>.+\.md)"),
    **dict.fromkeys(("confirm", "reject"), r"claim \S+ by .+? on (?P<path>.+\.md)"),
    "claim": r"\S+ on (?P<path>.+\.md)",
    "merge": r"(?P<other>.+?\.md) into (?P<path>.+\.md)",
    "archive": r"(?P<path>.+?\.md) to (?P<other>.+?\.md)",
}
_REVISING = ("update", "confirm", "merge")


class Act(NamedTuple):
    time: str
    who: str
    verb: str
    # The verb and what it acted on, as the log has them.
    summary: str
    path: str
    # Where an archived note went, or the note that was merged into this one.
    other: str | None
    # The revision that its writer counted, the note's fingerprint after it, and the fields that it changed.
    # The first release logged none of these.
    number: int
    fingerprint: str | None
    fields: tuple[str, ...] | None

    @property
    def writes(self) -> bool:
        return self.verb == "add" or self.verb in _REVISING

    @property
    def identity(self) -> tuple[str, str, str, int, str | None]:
        """The same for a line and what a formatter or a purge made of it."""
        return self.time, self.verb.replace("fold", "merge"), _key(self.path), self.number, self.fingerprint


def read_act(line: str) -> Act | None:
    if not (found := _LINE.fullmatch(line)) or found[3] not in _ACTS:
        return None
    time, who, verb, rest = found.groups()
    mark = _MARK.search(rest)
    if not (named := re.match(_ACTS[verb], rest[: mark.start()] if mark else rest)):
        return None
    details = (int(mark[1]), mark[2], tuple((mark[3] or "").split())) if mark else (0, None, None)
    return Act(time, who, verb, f"{verb} {named[0]}", named["path"], named.groupdict().get("other"), *details)


def revision_mark(number: int, note: Note, changed: list[str]) -> str:
    """What ends the log's line for a change. It also tells apart two changes in one second."""
    return f", revision {number}, text {note.fingerprint}" + (
        f", changed {' '.join(changed)}" if changed else ""
    )


def differences(before: dict[str, str], after: dict[str, str]) -> list[str]:
    """Of two notes' values, the names of those that differ in more than layout."""
    return [
        name
        for name, value in after.items()
        if not (reads_alike(before[name], value) if name == TEXT else before[name].split() == value.split())
    ]


def seconds(time: str) -> float:
    try:
        return datetime.datetime.fromisoformat(time).timestamp()
    except (ValueError, OverflowError):
        return 0


class Record:
    def __init__(self, log: str) -> None:
        lines = lines_in(log)
        self._purged = max((seconds(line.split()[1]) for line in lines if ">: purge " in line), default=-1)
        # For each path, the acts on each note that has had it.
        self._lives: dict[str, list[list[Act]]] = {}
        self._ranks: dict[str, int] = {}
        # A union merge keeps a line both as it was and as a formatter left it. It also mixes up the order.
        acts = {a.identity if a.number else n: a for n, a in enumerate(map(read_act, lines)) if a}
        for rank, act in enumerate(sorted(acts.values(), key=lambda act: seconds(act.time))):
            self._take(act.path, act)
            if act.verb == "merge" and act.other:
                self._take(act.other, act._replace(verb="fold", fields=None))
            if act.writes:
                self._ranks[_key(act.path)] = rank

    @property
    def has_purge(self) -> bool:
        return self._purged >= 0

    def acts(self, note: Note) -> list[Act]:
        """Oldest first."""
        if not note.is_archived:
            return self._lives.get(_key(note.path), [[]])[-1]
        lives = reversed(self._lives.get(_key(note.fields.text("origin")), []))
        return next(
            (life for life in lives if _key(note.path) in (_key(act.other or "") for act in life)), []
        )

    def revisions(self, note: Note) -> list[Act]:
        """The acts that made its second revision, and each one since."""
        return [act for act in self.acts(note) if act.verb in _REVISING]

    def revision(self, note: Note) -> int:
        return len(self.revisions(note)) + 1

    def recency(self, note: Note) -> int:
        return self._ranks.get(_key(note.path), -1)

    def fingerprints(self, note: Note) -> set[str]:
        """Of its latest logged text, or texts if branches met. Empty where the log doesn't say."""
        acts = [act for act in self.acts(note) if act.writes]
        if not acts or not acts[-1].number:
            return set()
        latest = max(act.number for act in acts)
        return {act.fingerprint for act in acts if act.fingerprint and act.number == latest}

    def may_be_purged(self, note: Note) -> bool:
        """A purge changes notes without naming them, and the log can't tell two renamed ones apart."""
        written = max((seconds(act.time) for act in self.acts(note) if act.writes), default=0)
        is_blanked = "purged" in note.description + note.text and written <= self._purged
        return is_blanked or ("purged" in note.path and self.has_purge)

    def _take(self, path: str, act: Act) -> None:
        lives = self._lives.setdefault(_key(path), [[]])
        # A slow clock may put a change before the note's first `add`.
        if act.verb == "add" and any(other.verb in ("add", "archive", "share") for other in lives[-1]):
            lives.append([])
        lives[-1].append(act)


@cache
def _key(path: str) -> str:
    """A purge leaves `(purged)` in the log, and `purged` with perhaps a number in a file's name."""
    return re.sub(r"\(?purged\d*\)?", "purged", bare(path))
