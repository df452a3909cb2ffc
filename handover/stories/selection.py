"""Choosing events and threads: by handover, by path, or by where else they live."""

import os
from collections.abc import Iterator

from handover import portable
from handover.base.errors import CannotJudge
from handover.chain.ledger import Ledger
from handover.chain.timeline import Timeline
from handover.git import refs, walk
from handover.progress import progress
from handover.snapshot.reader import Reader
from handover.stories.telling import Event


def between(reader: Reader, ledger: Ledger, events: list[Event], first: str, last: str) -> list[Event]:
    """What happened after one handover, up to and including another."""
    chain = ledger.handovers.chain
    if chain.leads_to(last, first):
        first, last = last, first
    records = Timeline.of(ledger).records

    def tips(name: str) -> list[str]:
        return [records[name][1]] if name in records and records[name][1] else reader.parents

    revisions = [*tips(last), *(f"^{sha}" for sha in tips(first))]
    commits = set(walk.ids(reader.repository, revisions)) if revisions else set()
    handovers = set(chain.behind([last], but_not=[first]))
    return [
        e for e in events if (e["handover"] in handovers if "handover" in e else e.get("commit") in commits)
    ]


@progress("searching history")
def commits_touching(reader: Reader, path: str) -> list[str]:
    """The commits that changed something at or under `path`."""
    repository = reader.repository
    folder, name = os.path.split(os.path.abspath(path))
    inside = portable.path_within(repository.top, os.path.join(os.path.realpath(folder), name))
    if inside is None:
        raise CannotJudge(f"`{path}` is outside the repository", "give a path inside it")
    if not reader.parents:
        return []
    since_commit = reader.since_commit(reader.parents, reader.config)
    revisions = [*reader.parents, *([f"^{since_commit}"] if since_commit else [])]
    return walk.ids_touching(repository, revisions, inside, merges=False)


def elsewhere(reader: Reader) -> Iterator[tuple[str, Reader, Ledger]]:
    """The name and state of each branch that HEAD lacks, and of each other worktree."""
    repository = reader.repository
    ledgers: dict[str, Ledger] = {}
    for name, sha in refs.unmerged(repository, reader.parents[0] if reader.parents else None).items():
        if sha not in ledgers:
            blob = reader.store.config_blob(sha)
            ledgers[sha] = Ledger(
                reader.revision(sha, reader.store.old_config(blob) if blob else reader.config)
            )
        yield name, reader, ledgers[sha]
    for path in repository.other_worktrees():
        with Reader(path) as other:
            if other.config_on_disk():
                yield path, other, other.current()
