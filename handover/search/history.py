"""Searching threads, handovers' prose and commits' messages. The index is in the cache, and holds no note."""

import hashlib
import shutil
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from handover import __version__
from handover.base.errors import Malformed
from handover.chain.commit import Commit
from handover.chain.timeline import Timeline
from handover.chain.view import View
from handover.document.items import values_of
from handover.document.prose import prose_of
from handover.git import walk
from handover.logbook.lookup import HANDOVER, Lookup, words_of
from handover.logbook.records import ChangeRecord, HandoverRecord
from handover.message.reading import Message
from handover.search.engine import Closeness, Corpus, Match, Text, with_index
from handover.snapshot.cache import values
from handover.snapshot.reader import Reader
from handover.system.progress import progress

_FOLDER = Path(values.FOLDER, "search")
# Ranking costs time for each match, and a common word is in a large part of all commits.
_COMMITS_RANKED = 2000
# Among the commits, two empty texts whose stamps say what was indexed.
_TIPS, _BOUNDS = "tips", "bounds"


class Matches(NamedTuple):
    """Each is named by its key or its id."""

    threads: list[Match]
    handovers: list[Match]
    commits: list[Match]


@progress("searching history")
def search(
    reader: Reader, view: View, lookup: Lookup, others: list[tuple[str, str]], typed: str, limit: int
) -> Matches:
    """`others` has keys, each with what another branch says of it, or a deleted one did."""

    def use(database: sqlite3.Connection) -> Matches:
        threads, handovers, commits = (Corpus(database, name) for name in Matches._fields)
        _refresh_threads(threads, view, others)
        _refresh_handovers(handovers, reader, view)
        if reader.project.is_private:
            _refresh_recorded(commits, reader, view)
        else:
            _refresh_commits(commits, reader)
        dated = commits.best(typed, limit, among_last=_COMMITS_RANKED)
        by_id = [match._replace(name=match.name.split()[1]) for match in dated]
        typed_threads, typed_prose = _in_logbook(database, lookup, typed, limit)
        return Matches(
            _best(limit, threads.best(typed, limit), typed_threads),
            _best(limit, handovers.best(typed, limit), typed_prose),
            by_id,
        )

    return with_index(partial(_index_file, reader), use)


def _in_logbook(
    database: sqlite3.Connection, lookup: Lookup, typed: str, limit: int
) -> tuple[list[Match], list[Match]]:
    """The threads, and the handovers."""

    def thread(key: str) -> Text:
        changes = [record for record in lookup.about(key) if isinstance(record, ChangeRecord)]
        texts = (
            text for one in changes for text in (words_of(one), *values_of("owner", one.change.items.add))
        )
        return Text(key if changes else "", "\n".join(dict.fromkeys(texts)))

    def prose(name: str) -> Text:
        forms = [record for record in lookup.about(HANDOVER + name) if isinstance(record, HandoverRecord)]
        texts = dict.fromkeys(text for form in forms for text in (form.title, form.prose))
        return (
            Text(forms[-1].title, "\n".join(text for text in texts if text != forms[-1].title))
            if forms
            else Text()
        )

    stamps, threads, handovers = lookup.stamps(), Corpus(database, "typed"), Corpus(database, "typed_prose")
    threads.refresh({name: s for name, s in stamps.items() if name[0] != HANDOVER}, partial(map, thread))
    handovers.refresh({name[1:]: s for name, s in stamps.items() if name[0] == HANDOVER}, partial(map, prose))
    return threads.best(typed, limit), handovers.best(typed, limit)


def _best(limit: int, written: list[Match], typed: list[Match]) -> list[Match]:
    """Each name once. Among equals, what is written comes first. A guess counts only if nothing is closer."""
    found: dict[str, Match] = {}
    for match in sorted([*written, *typed], key=lambda match: match.closeness):
        if not (
            match.closeness is Closeness.GUESS and any(m.closeness < match.closeness for m in found.values())
        ):
            found.setdefault(match.name, match)
    return list(found.values())[:limit]


def in_handovers(reader: Reader, view: View, typed: str, limit: int) -> list[Match]:
    """By their prose, or by a thread whose latest entry they hold."""
    chain = view.handovers

    def use(database: sqlite3.Connection) -> list[Match]:
        _refresh_threads(threads := Corpus(database, "threads"), view)
        _refresh_handovers(handovers := Corpus(database, "handovers"), reader, view)
        found = {match.name: match for match in handovers.best(typed, limit)}
        for match in threads.best(typed, limit):
            for name in (chain.latest_open.get(match.name) or chain.closings.get(match.name, ()))[-1:]:
                found.setdefault(name, match._replace(name=name, title=chain[name].title or ""))
        return list(found.values())

    return with_index(partial(_index_file, reader), use)


def _index_file(reader: Reader) -> Path:
    folder = reader.repository.git_dir / _FOLDER
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f"{__version__}.sqlite"


def forget(common_dir: str) -> None:
    """Deletes every worktree's index."""
    for git_dir in (Path(common_dir), *Path(common_dir).glob("worktrees/*")):
        shutil.rmtree(git_dir / _FOLDER, ignore_errors=True)


def _refresh_threads(corpus: Corpus, view: View, others: Sequence[tuple[str, str]] = ()) -> None:
    texts: dict[str, dict[str, None]] = defaultdict(dict)
    for key, text in (*_every_text(view), *others):
        texts[key][text] = None
    bodies = {key: "\n".join(texts[key]) for key in view.known.union(key for key, _ in others)}
    corpus.refresh(
        {key: _digest(body.encode()) for key, body in bodies.items()},
        lambda keys: (Text(key, bodies[key]) for key in keys),
    )


def _every_text(view: View) -> Iterator[tuple[str, str]]:
    for key, pending in view.pending.items():
        yield from ((key, commit.summary_for(key)) for commit in pending.commits if pending.branch)
    for key in (*view.open, *view.pending, *view.unwritten):
        texts = (view.text_of(key), view.about(key), *values_of("owner", view.items_of(key).items))
        yield from ((key, text) for text in texts if text)
    yield from Timeline.of(view.written).texts()
    for entry in (erased.entry for erased in view.written.erased):
        yield from ((entry.key, text) for text in (entry.markdown, *values_of("owner", entry.items)))


def _refresh_handovers(corpus: Corpus, reader: Reader, view: View) -> None:
    blobs = {name: view.handovers.blob(name) for name in view.handovers.paths}
    # A file that git has no blob for is read each time.
    on_disk = {blob: _bytes_of(reader, blob) for blob in blobs.values() if ":" in blob}

    def read(names: list[str]) -> Iterator[Text]:
        stored = list({blobs[name] for name in names} - on_disk.keys())
        data = on_disk | {found.id: found.data for found in reader.objects.blobs(stored)}
        return (Text(*prose_of(data[blobs[name]])) for name in names)

    corpus.refresh(
        {n: _digest(on_disk[blob]) if blob in on_disk else blob for n, blob in blobs.items()}, read
    )


def _bytes_of(reader: Reader, blob: str) -> bytes:
    with suppress(Malformed):
        return reader.store.bytes_of(blob)
    return b""


def _refresh_commits(corpus: Corpus, reader: Reader) -> None:
    """Only what lies between the tips that were indexed and today's is read, in either direction."""
    repository, tips = reader.repository, reader.parents
    since = reader.since_commit(tips, reader.config)
    bounds = " ".join([since or "", *sorted(repository.shallow_boundary)])
    indexed = (corpus.stamp_of(_TIPS) or "").split()
    if corpus.stamp_of(_BOUNDS) != bounds or not all(map(reader.objects.commit, indexed)):
        corpus.clear()
        corpus.add(_BOUNDS, Text(), bounds)
        indexed = []
    if indexed == tips:
        return

    def only_in(these: list[str], others: list[str]) -> list[Commit]:
        exclusions = [f"^{sha}" for sha in (*others, since) if sha]
        return walk.messages(repository, ["--reverse", *these, *exclusions]) if these else []

    added = only_in(tips, indexed)
    is_advance = {parent for commit in added for parent in commit.parents}.union(tips).issuperset(indexed)
    corpus.remove([_TIPS, *map(_name, [] if is_advance else only_in(indexed, tips))])
    # Where clocks are wrong, git may list a commit that the old tips held too.
    corpus.remove(map(_name, added if indexed else []))
    for commit in added:
        message = Message(commit.message)
        corpus.add(_name(commit), Text(message.subject, "\n".join([message.body(), *commit.keys])))
    corpus.add(_TIPS, Text(), " ".join(tips))


def _refresh_recorded(corpus: Corpus, reader: Reader, view: View) -> None:
    """The commits that handovers record, with their whole messages where this clone has them."""
    rows = (row for some in Timeline.of(view.written).recorded.values() for row in some)
    commits = (Commit(sha, [], time, message=subject) for _, sha, time, subject in rows)
    recorded = {_name(commit): commit for commit in commits}

    def read(names: list[str]) -> Iterator[Text]:
        found = walk.messages_of(reader.code.repository, (recorded[name].sha for name in names))
        whole = {commit.sha: commit for commit in found}
        messages = (Message(whole.get(recorded[name].sha, recorded[name]).message) for name in names)
        return (Text(message.subject, message.body()) for message in messages)

    corpus.refresh(dict.fromkeys(sorted(recorded), ""), read)


def _name(commit: Commit) -> str:
    """It starts with the time, so that of two equal matches the later comes first."""
    return f"{commit.time:012} {commit.sha}"


def _digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=8).hexdigest()
