"""The boot load, fitted to its budget: texts shrink before any key is left out."""

import os
import time
from bisect import bisect_left
from typing import NamedTuple

from handover import disk
from handover.base.errors import CannotJudge, Malformed
from handover.base.findings import WARNING, Finding
from handover.base.text import count, decode, one_line, safe
from handover.chain.activity import ThreadStatus, thread_statuses
from handover.chain.ledger import PENDING, Ledger
from handover.gate import verdict
from handover.snapshot.reader import Reader

_HOW_TO = """\
## How to work here
A commit is `lane: act`, a blank line, why, a blank line, and `Thread: KEY` (or `Thread: none`).
A session ends with `handover new -m TITLE [--open KEY=STATE] [--close KEY=WHY] --commit`.
`handover show` has the head in full, and `handover thread KEY` a thread's story."""


class Extra(NamedTuple):
    """A block that gets whatever room the threads leave."""

    title: str
    lines: list[str]
    # The command or path that gives all of it.
    source: str
    # The most lines to show, however much room there is.
    most: int | None = None


class Boot(NamedTuple):
    text: str
    left_out: list[str]
    findings: list[Finding]


class _Detail(NamedTuple):
    text: int
    commits: int
    faults: int


_DETAILS = [
    _Detail(400, 30, 10),
    _Detail(160, 20, 5),
    _Detail(80, 10, 3),
    _Detail(40, 5, 2),
    _Detail(0, 3, 1),
    _Detail(0, 0, 0),
]


def boot_load(reader: Reader) -> Boot:
    ledger = reader.current()
    limit = ledger.config.boot["max_chars"] - 1  # the last newline
    extras, warnings = _files(reader, ledger.config.boot["files"])
    if ledger.config.memory and reader.repository.has_work_tree:
        try:
            extras += _notes(reader, ledger, warnings)
        except CannotJudge as error:
            warnings.append(Finding("bad-note", error.message, error.fix, severity=WARNING))
    core = _Core(ledger, [*verdict.judge(reader, ledger), *warnings])
    everything = len(core.threads)
    # The extras may claim up to half the room, but never at the cost of all the threads' texts.
    claim = min(
        sum(len(line) + 1 for extra in extras for line in (extra.title, *extra.lines[: extra.most], "## ")),
        limit // 2,
    )
    for detail, room in [*((d, limit - claim) for d in _DETAILS[:4]), *((d, limit) for d in _DETAILS[3:])]:
        if len(core.render(detail, everything, extras, []).text) <= room:
            return _with_extras(core, detail, extras, limit)
    bare = _DETAILS[-1]
    fitting = bisect_left(
        range(everything + 1), True, key=lambda n: len(core.render(bare, n, extras, []).text) > limit
    )
    boot = core.render(bare, max(fitting - 1, 0), extras, [])
    return (
        boot
        if fitting
        else boot._replace(text=f"{_HOW_TO}\nLeft out: all else, for lack of room (`handover status`).")
    )


def _with_extras(core: "_Core", detail: _Detail, extras: list[Extra], limit: int) -> Boot:
    def render(shown: list[int]) -> Boot:
        return core.render(detail, len(core.threads), extras, shown)

    shown: list[int] = []
    for extra in extras:
        whole = len(extra.lines[: extra.most])
        if len(render([*shown, whole]).text) > limit:
            too_many = bisect_left(range(whole), True, key=lambda n: len(render([*shown, n]).text) > limit)
            whole = max(too_many - 1, 0)
        shown.append(whole)
    return render(shown)


class _Core:
    def __init__(self, ledger: Ledger, findings: list[Finding]) -> None:
        self._ledger = ledger
        self._findings = sorted(findings, key=lambda finding: finding.severity == WARNING)
        threads = thread_statuses(ledger, time.time(), [*ledger.open, *ledger.pending])
        self.threads = sorted(threads, key=lambda thread: (not thread.overdue, thread.state == PENDING))

    def render(self, detail: _Detail, keys: int, extras: list[Extra], shown: list[int]) -> Boot:
        """`shown` is the number of lines of each extra; those past its end get none."""
        left_out: list[str] = []
        blocks = [self._faults(detail, left_out), self._head(detail), *self._threads(detail, keys, left_out)]
        blocks.append(self._commits(detail, left_out))
        for extra, lines in zip(extras, [*shown, *[0] * len(extras)], strict=False):
            if lines:
                blocks.append([f"## {extra.title}", *extra.lines[:lines]])
            if lines < len(extra.lines):
                left_out.append(f"{count(len(extra.lines) - lines, 'line')} of {extra.source}")
        blocks.append([_HOW_TO, *([f"Left out: {'; '.join(left_out)}."] if left_out else [])])
        return Boot(
            safe("\n\n".join("\n".join(block) for block in blocks if block)), left_out, self._findings
        )

    def _faults(self, detail: _Detail, left_out: list[str]) -> list[str]:
        shown = self._findings[: detail.faults]
        if len(shown) < len(self._findings):
            left_out.append(f"{count(len(self._findings) - len(shown), 'fault')} (`handover check`)")
        lines = [
            f"- {f.severity}[{f.rule}]: {one_line(f.message, 200)}. Mend: {_whole_mend(f)}" for f in shown
        ]
        return ["## Faults", *lines] if lines else []

    def _head(self, detail: _Detail) -> list[str]:
        handovers = self._ledger.handovers
        lines = [
            f"{handovers.paths[head]}: {one_line(handovers[head].title, max(detail.text, 40))}"
            for head in self._ledger.heads[:3]
        ]
        return ["## Last handover", *(lines or ["None yet."])]

    def _threads(self, detail: _Detail, keys: int, left_out: list[str]) -> list[list[str]]:
        groups: dict[str, list[ThreadStatus]] = {}
        for thread in self.threads[:keys]:
            name = "Overdue" if thread.overdue else thread.state.capitalize()
            groups.setdefault(f"## {name} threads", []).append(thread)
        if keys < len(self.threads):
            left_out.append(f"{count(len(self.threads) - keys, 'thread')} and all texts (`handover status`)")
        elif cut := sum(one_line(t.text, detail.text) != " ".join(t.text.split()) for t in self.threads):
            left_out.append(f"{'the ends of ' if detail.text else ''}{count(cut, 'text')} (`handover show`)")
        if not detail.text:
            return [[title, ", ".join(thread.key for thread in group)] for title, group in groups.items()]
        return [
            [
                title,
                *(f"- {t.key}{_brackets(t)}: {one_line(t.text, detail.text)}" for t in group),
            ]
            for title, group in groups.items()
        ]

    def _commits(self, detail: _Detail, left_out: list[str]) -> list[str]:
        commits = self._ledger.since_head
        shown = commits[max(len(commits) - detail.commits, 0) :]
        if len(shown) < len(commits):
            left_out.append(f"{count(len(commits) - len(shown), 'commit')} (`git log -{len(commits)}`)")
        lines = [f"- {c.sha[:7]} {one_line(c.subject, 72)} [{one_line(', '.join(c.keys))}]" for c in shown]
        lines = [line.removesuffix(" []") for line in lines]
        return ["## Commits since then", *lines] if lines else []


def _brackets(thread: ThreadStatus) -> str:
    marks = thread.marks
    return f" ({', '.join(marks)})" if marks else ""


def _whole_mend(finding: Finding) -> str:
    """Part of a command is worse than none."""
    return finding.fix if len(finding.fix) <= 400 and "\n" not in finding.fix else "see `handover check`"


def _files(reader: Reader, paths: tuple[str, ...]) -> tuple[list[Extra], list[Finding]]:
    top = reader.repository.top
    extras, warnings = [], []
    for path in paths:
        real = os.path.relpath(os.path.realpath(os.path.join(top, path)), top)
        try:
            if {"..", ".git"} & set(real.split(os.sep)):
                raise Malformed(
                    0, "it links to a place outside the work tree", "replace the link with the file"
                )
            if not os.path.isfile(os.path.join(top, real)):
                raise Malformed(0, "it is missing", "create it, or take it out of `boot.files`")
            extras.append(
                Extra(path, decode(disk.read_file(os.path.join(top, real))).strip().split("\n"), path)
            )
        except Malformed as fault:
            warnings.append(
                Finding(
                    "boot-file",
                    f"{path} is not loaded: {fault.cause}",
                    fault.fix,
                    severity=WARNING,
                    path=path,
                )
            )
    return extras, warnings


def _notes(reader: Reader, ledger: Ledger, warnings: list[Finding]) -> list[Extra]:
    from handover.notes import recall
    from handover.notes.notebook import Notebook

    book = Notebook(reader)
    notes = [placed for placed in book.notes() if not placed.note.is_expired]
    pinned, most = recall.pinned(notes)
    lines, entries = recall.relevant(book, notes, ledger)
    warnings += book.faults
    pointer = (
        [f"`handover note search WORDS` looks through all {count(len(notes), 'note')}."] if notes else []
    )
    return [
        Extra("Pinned notes", pinned, "pinned notes (`handover note list`)", most),
        Extra("Notes", lines + pointer, "notes (`handover note list`)"),
        Extra("From the journal", entries, "the journal (`handover note search WORDS`)"),
    ]
