"""`handover note purge`."""

from typing import NamedTuple

from handover.base import shell
from handover.base.findings import WARNING, Finding
from handover.notes import purge as purging
from handover.notes.notebook import opened
from handover.system.progress import progress
from handover.transcripts.archive import Archive
from handover.transcripts.traces import holds_anywhere


class Remains(NamedTuple):
    """What a purge does not reach. A file that can't be searched is listed, since it may hold the term."""

    commits: int
    handovers: list[str]
    transcripts: list[str]
    files: list[str]


class Purge(NamedTuple):
    purged: bool
    matches: list[purging.Match]
    remains: Remains
    findings: list[Finding]


def purge(text: str | None, *, remove: bool = False) -> Purge:
    """With no text, the terms of the purges in this branch's history."""
    with opened() as book, progress("searching"):
        term = purging.Term.purged_before(book) if text is None else purging.Term.typed(text)
        handovers, files = purging.in_handovers(book, term), purging.in_other_files(book, term)
        transcripts = _in_transcripts(Archive(book.code), term)
        remains = Remains(
            commits=purging.commits_with(book, term),
            handovers=handovers.paths,
            transcripts=transcripts.paths,
            files=files.paths,
        )
        with book.writing():
            matches = purging.find(book, term)
            if remove:
                purging.purge(book, term)
        unsearched = handovers.unsearched + transcripts.unsearched + files.unsearched
        return Purge(remove, matches, remains, book.faults + unsearched)


def _in_transcripts(archive: Archive, term: purging.Term) -> purging.OutOfReach:
    found = purging.OutOfReach([], [])
    for saved in archive.sessions():
        holds, session = holds_anywhere(saved, term.pattern), saved.session.id
        if holds is not False:
            found.paths.append(session)
        if holds is None:
            cause = f"session {session} may hold the term: one of its files is not UTF-8 text"
            show = shell.command("handover", "transcript", "show", *shell.operands(session))
            found.unsearched.append(
                Finding("not-searched", cause, f"look in it yourself: {show}", severity=WARNING)
            )
    return found
