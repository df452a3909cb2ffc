"""`handover note merge`, `archive`, `index` and `lint`."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from handover.base.findings import Finding, has_errors
from handover.chain.notes.log import INDEX
from handover.gate import verdict
from handover.notes import archiving, editing
from handover.notes.lint import lint as examine
from handover.notes.notebook import Notebook, Placed, opened
from handover.operations.notes.writing import Saved


class Archived(NamedTuple):
    ok: Literal[True]
    moves: list[archiving.Move]


class Indexed(NamedTuple):
    ok: Literal[True]
    paths: list[str]
    findings: list[Finding]


class Linted(NamedTuple):
    ok: bool
    findings: list[Finding]


def merge(names: Sequence[str], into: str) -> Saved:
    with opened() as book, book.writing():
        editing.merge(book, _found(book, names), target := book.find(into))
        return Saved(True, target.shown, book.code.whereabouts, [])


def archive(names: Sequence[str] = (), *, dry_run: bool = False) -> Archived:
    with opened() as book, book.writing():
        return Archived(True, archiving.archive(book, _found(book, names), dry_run=dry_run))


def index() -> Indexed:
    with opened() as book, book.writing():
        stores = [store for store in book.stores if not store.is_private or store.paths()]
        for store in stores:
            book.done(store)
        return Indexed(True, [store.shown(INDEX) for store in stores], book.faults)


def lint() -> Linted:
    with opened() as book:
        judged = verdict.judge(book.reader, book.reader.as_written(), branch=None)
        findings = [*examine(book), *(finding for finding in judged if finding.rule == "purged-term")]
        return Linted(not has_errors(findings), findings)


def _found(book: Notebook, names: Sequence[str]) -> list[Placed]:
    return list({placed.shown: placed for placed in map(book.find, names)}.values())
