"""Joining the chain's entries with the commits that name their keys."""

import datetime
import time
from collections.abc import Iterator
from typing import NamedTuple, cast

from handover.base.text import iso_date
from handover.chain.activity import DAY
from handover.chain.steps import CARRIED
from handover.chain.timeline import COMMIT, Event, Timeline
from handover.chain.view import View
from handover.git import walk
from handover.message.reading import Message
from handover.snapshot.reader import Reader
from handover.stories import telling
from handover.stories.elsewhere.work import Elsewhere
from handover.stories.summary import Summary, summaries
from handover.system.progress import progress


class Counts(NamedTuple):
    age_days: int
    carried: int
    commits: int


class Story(NamedTuple):
    thread: Summary
    counts: Counts
    events: list[telling.StoryEvent]


@progress("gathering stories")
def gather(
    reader: Reader,
    view: View,
    keys: list[str],
    elsewhere: Elsewhere | None = None,
    *,
    with_messages: bool = True,
) -> list[Story]:
    """Overdue and stale threads first. Without messages, a commit's event has no text."""
    now = time.time()
    events = _without_bare_handover_commits(reader, view, Timeline.of(view.written).events(view, keys))
    shas = {
        event.commit for told in events.values() for event in told if event.kind == COMMIT and event.commit
    }
    messages = _messages(reader, view, shas) if with_messages else {}
    stories = []
    for thread in summaries(view, keys, elsewhere or Elsewhere(view, [])):
        told = list(_dated(events[thread.key]))
        counts = Counts(
            age_days=max(0, int(now - min((event.time for event in told), default=now)) // DAY),
            carried=sum(event.kind == CARRIED for event in told),
            commits=sum(event.kind == COMMIT for event in told),
        )
        stories.append(Story(thread, counts, [_as_value(event, messages) for event in told]))
    return stories


def _dated(events: list[Event]) -> Iterator[Event]:
    """A closing of another day than its handover's is put at that day's noon, or after the last event."""
    latest = 0
    for event in events:
        if event.closed_on:
            midnight = int(datetime.datetime.fromisoformat(f"{event.closed_on}T00:00Z").timestamp())
            own_offset = time.localtime(event.time).tm_gmtoff
            # Of that day, where the entry was written.
            start = midnight - (own_offset if event.utc_offset is None else event.utc_offset)
            if not start <= event.time < start + DAY:
                noon = midnight - own_offset + DAY // 2
                event = event._replace(time=max(noon, latest) if latest < start + DAY else noon)
        latest = max(latest, event.time)
        yield event


def _as_value(event: Event, messages: dict[str, dict[str, str]]) -> telling.StoryEvent:
    value: dict[str, object] = {"kind": event.kind, "date": iso_date(event.time), "text": event.text}
    if not (event.commit or event.handover):
        value["unwritten"] = True
    value |= {
        name: found
        for name in ("commit", "handover", "reverts", "pull_request")
        if (found := getattr(event, name))
    }
    if event.kind != CARRIED:
        value |= {"author": event.author} if event.author else {}
        value |= {"about": event.about} if event.about else {}
        value |= {"items": list(event.items)} if event.items else {}
    if event.kind == "updated" and event.text_before:
        value["_text_before"] = event.text_before
    if event.kind == "updated" and event.items != event.items_before:
        value["items_before"] = list(event.items_before)
    return cast(
        telling.StoryEvent, value | messages.get(event.commit or "", {}) if event.kind == COMMIT else value
    )


def _messages(reader: Reader, view: View, shas: set[str]) -> dict[str, dict[str, str]]:
    # A commit that was squashed may be gone from git, and be only in the logbook.
    known = {commit.sha: commit for one in view.pending.values() if one.branch for commit in one.commits}
    known |= {sha: reader.commits[sha] for sha in shas & reader.commits.keys()}
    found = {}
    for commit in (*known.values(), *walk.messages_of(reader.code.repository, shas.difference(known))):
        message = Message(commit.message)
        found[commit.sha] = {"text": message.subject, "body": message.body(), "author": commit.author}
    return found


def _without_bare_handover_commits(
    reader: Reader, view: View, events: dict[str, list[Event]]
) -> dict[str, list[Event]]:
    """A commit that only changes handovers is told as its handover's event, and not a second time."""
    twice = {
        key: {e.commit for e in told if e.handover and e.commit}
        & {e.commit for e in told if not e.handover and e.commit}
        for key, told in events.items()
    }
    shas = set().union(*twice.values())
    if not shas:
        return events
    bare = walk.changing_only(reader.repository, shas, view.config.is_handover)
    return {
        key: [event for event in told if event.handover or event.commit not in bare & twice[key]]
        for key, told in events.items()
    }
