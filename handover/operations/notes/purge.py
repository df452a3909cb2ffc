"""`handover note purge`."""

from typing import NamedTuple

from handover.base.findings import Finding
from handover.notes import purge as purging
from handover.notes.notebook import opened
from handover.progress import progress
from handover.transcripts.archive import Archive
from handover.transcripts.search import holds_anywhere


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


def purge(text: str, *, remove: bool = False) -> Purge:
    term = purging.Term(text)
    with opened() as book, progress("searching"):
        handovers, files = purging.in_handovers(book, term), purging.in_other_files(book, term)
        sessions = Archive(book.repository).sessions()
        remains = Remains(
            commits=purging.commits_with(book, term),
            handovers=handovers.paths,
            transcripts=[saved.session.id for saved in sessions if holds_anywhere(saved, term.pattern)],
            files=files.paths,
        )
        with book.writing():
            matches = purging.find(book, term)
            if remove:
                purging.purge(book, term)
        return Purge(remove, matches, remains, book.faults + handovers.unsearched + files.unsearched)
