"""`handover search`."""

import re
from contextlib import suppress
from typing import Literal, NamedTuple

from handover.base.errors import CannotJudge
from handover.base.results import CommitId, Key, TextOnly
from handover.base.shell import command, operands
from handover.base.text import tidy
from handover.chain.commit import UNCOMMITTED
from handover.chain.threads import State
from handover.chain.view import View
from handover.git import walk
from handover.logbook.lookup import Lookup
from handover.logbook.upcoming import Upcoming
from handover.message.reading import Message
from handover.search import history
from handover.search.engine import Closeness, Match
from handover.snapshot.reader import Reader, open_project
from handover.stories.elsewhere import look_elsewhere
from handover.stories.elsewhere.work import Elsewhere

_KINDS = ("thread", "handover", "commit", "note", "journal")


class Hit(NamedTuple):
    kind: Literal["thread", "handover", "commit", "note", "journal"]
    # A thread's text as it is now, a commit's subject, or a title.
    text: str
    # The words around the match.
    snippet: str
    closeness: TextOnly[Closeness]
    key: Key | None = None
    # Absent for a thread that this branch doesn't have, and that the logbook does.
    state: State | None = None
    unwritten: bool | None = None
    # A closed thread's last open text.
    about: str | None = None
    handover: str | None = None
    commit: CommitId | None = None
    path: str | None = None
    # Present for a private note or journal.
    caution: str | None = None
    # For a thread that only another branch has.
    branch: str | None = None
    # Only where several projects are shown.
    project: str | None = None


class Found(NamedTuple):
    results: list[Hit]
    # Present if notes were left out: a line for each that could not be read, and one if they are locked.
    unread: list[str] | None
    # If nothing was found and there is an archive, the command that searches that.
    hint: str | None = None


def search(query: str, *, limit: int = 5) -> Found:
    """The closest matches first, and among equals by kind.

    `limit` holds for each kind, so that many threads can't crowd out the one commit that explains them.
    """
    with open_project() as reader:
        return _search_in(reader, tidy(query), limit)


def search_all_projects(query: str, *, limit: int = 5) -> Found:
    """`limit` holds for each project."""
    from handover.operations.projects import ask_every_project

    answers, warnings = ask_every_project(lambda reader: _search_in(reader, tidy(query), limit))
    hits = [hit._replace(project=name) for name, found in answers.items() for hit in found.results]
    unread = [f"`{name}`: {line}" for name, found in answers.items() for line in found.unread or ()]
    hits.sort(key=lambda hit: (hit.closeness, _KINDS.index(hit.kind)))
    return Found(hits, [*(warning.message for warning in warnings), *unread] or None)


def _search_in(reader: Reader, query: str, limit: int) -> Found:
    upcoming = Upcoming(reader)
    view, lookup = upcoming.view, Lookup(reader.repository, upcoming.book)
    elsewhere = look_elsewhere(reader, upcoming, view)
    others = [(orphan.key, orphan.body) for orphan in reversed(elsewhere.orphans)]
    others += [(work.key, text) for work in elsewhere.everything for text in (work.text, work.subject)]
    others += _commits_elsewhere(reader, elsewhere)
    threads, handovers, commits = history.search(reader, view, lookup, others, query, limit)
    hits = [
        *_by_id(reader.code, query),
        *(_thread(view, match, elsewhere) for match in threads),
        *(
            Hit("handover", match.title, match.snippet, match.closeness, handover=match.name)
            for match in handovers
        ),
        *(Hit("commit", match.title, match.snippet, match.closeness, commit=match.name) for match in commits),
    ]
    notes, unread, _ = _in_notes(reader, query, limit)
    hits = sorted(hits + notes, key=lambda hit: hit.closeness)
    return Found(hits, unread or None, None if hits else _further(reader, query))


def _commits_elsewhere(reader: Reader, elsewhere: Elsewhere) -> list[tuple[str, str]]:
    """What each says of a thread. A piece of work itself has only its last subject."""
    shas = dict.fromkeys(sha for work in elsewhere.everything for sha in work.shas if sha != UNCOMMITTED)
    commits = walk.messages_of(reader.repository, shas)
    return [(key, commit.summary_for(key)) for commit in commits for key in commit.keys]


def _by_id(reader: Reader, query: str) -> list[Hit]:
    sha = reader.objects.commit(query) if re.fullmatch(r"[0-9a-fA-F]{7,64}", query) else None
    commits = walk.messages_of(reader.repository, [sha] if sha and sha.startswith(query.lower()) else [])
    return [
        Hit("commit", one.subject, Message(one.message).summary(), min(Closeness), commit=one.sha)
        for one in commits
    ]


def _thread(view: View, match: Match, elsewhere: Elsewhere) -> Hit:
    key = match.name
    if key not in view.known:
        branch = next((work.branch for work in elsewhere.everything if work.key == key), None)
        return Hit("thread", match.snippet, match.snippet, match.closeness, key, branch=branch)
    facts = (key, view.state(key), key in view.unwritten, view.about(key))
    return Hit("thread", view.text_of(key), match.snippet, match.closeness, *facts)


def _further(reader: Reader, query: str) -> str | None:
    from handover.transcripts.archive import Archive

    with suppress(CannotJudge):  # the archive's own commands will say what is wrong
        if Archive(reader.code.repository).exists:
            return command("handover", "transcript", "search", *operands(query))
    return None


def _in_notes(reader: Reader, query: str, limit: int) -> Found:
    if not (reader.config.memory and reader.repository.has_work_tree):
        return Found([], [])
    from handover.notes import search as notes
    from handover.notes.notebook import Notebook

    hits, unread = notes.search(Notebook(reader), query, limit, everything=False)
    return Found(
        [
            Hit(hit.kind, hit.title, hit.snippet, hit.closeness, path=hit.path, caution=hit.caution)
            for hit in hits
        ],
        unread,
    )
