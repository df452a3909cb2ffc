"""The files of `boot.files`, and the notes."""

import os
from typing import NamedTuple

from handover.base.errors import CannotJudge, Malformed
from handover.base.findings import WARNING, Finding
from handover.base.text import count, decode
from handover.boot.section import Section, record, section, word
from handover.chain.view import View
from handover.git import files
from handover.snapshot.reader import Reader
from handover.system import disk, portable

PINNED = "Pinned notes"


class Extra(NamedTuple):
    title: str
    lines: list[str]
    # The command or path that gives all of it.
    source: str
    # The most lines to show, however much room there is.
    most: int | None = None


def read_extras(reader: Reader, view: View) -> tuple[list[Extra], list[Finding]]:
    extras, warnings = _files(reader.code, view.config.boot["files"])
    if view.config.memory and reader.repository.has_work_tree:
        try:
            extras += _notes(reader, view, warnings)
        except CannotJudge as error:
            warnings.append(Finding("bad-note", error.message, error.mend, severity=WARNING))
    return extras, warnings


def extra_section(extra: Extra, most: int) -> Section:
    shown = extra.lines[: extra.most][:most]
    more = len(extra.lines) - len(shown)
    return section(extra.title, record(*shown), f"{count(more, 'line')} of {extra.source}" if more else "")


def _file(path: str, lines: list[str]) -> Extra:
    shown = word(path, "")
    if shown:
        return Extra(f"The file {shown}", lines, shown)
    return Extra("A file of `boot.files`", [f"{path}:", *lines], "a file of `boot.files`")


def _files(reader: Reader, paths: tuple[str, ...]) -> tuple[list[Extra], list[Finding]]:
    top = reader.repository.top
    extras, warnings = [], []
    for path in paths:
        real = portable.path_within(top, os.path.realpath(os.path.join(top, path)))
        try:
            if real is None or ".git" in real.split("/"):
                raise Malformed(
                    0, "it links to a place outside the work tree", "replace the link with the file"
                )
            if not os.path.isfile(os.path.join(top, real)):
                raise Malformed(0, "it is missing", "create it, or take it out of `boot.files`")
            if not files.is_tracked(reader.repository, real):
                cause = (
                    "git doesn't track it" if real == path else "it links to a file that git doesn't track"
                )
                raise Malformed(0, cause, "commit it, or take it out of `boot.files`")
            extras.append(_file(path, decode(disk.read_file(os.path.join(top, real))).strip().split("\n")))
        except Malformed as fault:
            warnings.append(
                Finding(
                    "boot-file",
                    f"{path} is not loaded: {fault.cause}",
                    fault.mend,
                    severity=WARNING,
                    path=path,
                )
            )
    return extras, warnings


def _notes(reader: Reader, view: View, warnings: list[Finding]) -> list[Extra]:
    from handover.notes import recall
    from handover.notes.notebook import Notebook

    book = Notebook(reader)
    notes = [placed for placed in book.notes() if not placed.note.is_expired]
    pinned, most = recall.pinned(notes)
    lines, entries = recall.relevant(book, notes, view)
    warnings += book.faults
    pointer = (
        [f"`handover note search WORDS` looks through all {count(len(notes), 'note')}."] if notes else []
    )
    return [
        Extra(PINNED, pinned, "pinned notes (`handover note list`)", most),
        Extra("Notes", lines + pointer, "notes (`handover note list`)"),
        Extra("From the journal", entries, "the journal (`handover note search WORDS`)"),
    ]
