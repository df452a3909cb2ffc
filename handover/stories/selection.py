"""Choosing events and threads: by handover, by path, or in another place."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from handover.base.errors import CannotJudge
from handover.chain.commit import UNCOMMITTED
from handover.chain.ledger import Ledger
from handover.chain.threads import CLOSED
from handover.chain.timeline import COMMIT, Timeline
from handover.chain.view import Overlay, View
from handover.document.entry import Entry, as_markdown
from handover.git import walk
from handover.logbook.upcoming import current
from handover.snapshot.reader import Reader, open_project
from handover.stories.elsewhere.work import Work
from handover.stories.gather import Story
from handover.stories.telling import StoryEvent
from handover.system import portable
from handover.system.progress import progress


def between(reader: Reader, view: View, events: list[StoryEvent], first: str, last: str) -> list[StoryEvent]:
    """What happened after one handover, up to and including another."""
    chain = view.handovers.chain
    if chain.leads_to(last, first):
        first, last = last, first
    records = Timeline.of(view.written).records

    def tips(name: str) -> list[str]:
        return [records[name][1]] if name in records and records[name][1] else reader.parents

    revisions = [*tips(last), *(f"^{sha}" for sha in tips(first))]
    commits = set(walk.ids(reader.repository, revisions)) if revisions else set()
    handovers = set(chain.behind([last], but_not=[first]))
    works = (view.handovers[name].front.work for name in handovers if name in view.handovers.paths)
    commits.update(commit.sha for work in works if work for commit in work.commits)
    return [
        e for e in events if (e["handover"] in handovers if "handover" in e else e.get("commit") in commits)
    ]


def path_in(reader: Reader, path: str) -> str:
    """As git names it."""
    folder, name = os.path.split(os.path.abspath(path))
    inside = portable.path_within(reader.code.repository.top, os.path.join(os.path.realpath(folder), name))
    if inside is None:
        raise CannotJudge(f"`{path}` is outside the repository", "give a path inside it")
    return inside


@progress("searching history")
def touching(reader: Reader, view: View, stories: list[Story], path: str) -> list[Story]:
    """Those whose commits changed something at or under `path`."""
    inside, recorded = path_in(reader, path), Timeline.of(view.written).files
    since_commit = reader.since_commit(reader.parents, reader.config)
    revisions = [*reader.parents, *([f"^{since_commit}"] if since_commit else [])]
    shas = set(walk.ids_touching(reader.repository, revisions, inside, merges=False) if revisions else ())
    return [
        story
        for story in stories
        if any(event["kind"] == COMMIT and event["commit"] in shas for event in story.events)
        or any(PurePosixPath(file).is_relative_to(inside) for file in recorded.get(story.thread.key, ()))
    ]


@contextmanager
def state_at(
    reader: Reader, tip: str, worktree: str | None, works: list[Work]
) -> Iterator[tuple[Reader, View]]:
    """That of another worktree, or else of another branch with any of these works that wait on it."""
    if worktree:
        with open_project(worktree) as other:
            yield other, current(other)
        return
    waiting = [
        work for work in works if work.place.tip == tip and not work.worktree and UNCOMMITTED in work.shas
    ]
    entries = {
        work.key: Entry(
            work.key, as_markdown(work.text), work.date[:10] if work.state == CLOSED else None, work.items
        )
        for work in waiting
    }
    ledger = reader.ledger_at(tip) or Ledger(reader.revision(tip, reader.config))
    yield reader, View(ledger, Overlay(entries, {work.key: work.time for work in waiting}))
