"""What the page says of the project and of each thread, before any markup."""

import datetime
import time
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, cast

from handover.base.formatting import reads_alike
from handover.chain.steps import CARRIED, OPENED
from handover.chain.threads import CLOSED
from handover.chain.timeline import COMMIT
from handover.chain.view import View
from handover.chain.waits import all_awaited
from handover.document.items import INTO, plain_name, texts_of, values_of
from handover.forges.shared.links import Links, links_for
from handover.message.reading import Message
from handover.snapshot.reader import Reader
from handover.stories.elsewhere import survey_for_others
from handover.stories.elsewhere.work import KeyedWork
from handover.stories.gather import Counts, gather
from handover.stories.summary import Summary
from handover.stories.telling import StoryEvent, day_of, is_draft

# How far ahead a due date is soon, and how far back a change is recent.
WEEK = datetime.timedelta(days=7)


class Thread(NamedTuple):
    summary: Summary
    counts: Counts
    events: list[StoryEvent]
    # Its state, and then each word of the page's glossary that is true of it.
    tags: list[str]
    owners: list[str]
    # The busiest first.
    authors: list[str]
    closed_on: str | None
    closed_by: str | None
    # Other threads' keys, by how they bear on this one.
    links: dict[str, list[str]]
    # Each thread that it waits for, directly or not, and whether that is done.
    pieces: list[tuple[Summary, bool]]


class Project(NamedTuple):
    name: str
    now: float
    stale_after_days: int
    drafts: list[str]
    threads: list[Thread]
    links: Links | None
    # The threads that only another branch knows.
    elsewhere: list[KeyedWork]


def project_of(reader: Reader) -> Project:
    (view, elsewhere), now = survey_for_others(reader), time.time()
    stories = gather(reader, view, view.every_key(), elsewhere)
    today, links = datetime.date.fromtimestamp(now), _links(view, [story.thread for story in stories])
    spellings: dict[str, str] = {}
    threads, by_key = [], {story.thread.key: story.thread for story in stories}
    for summary, counts, events in stories:
        events = _credited(events)
        changes = [event for event in events if event["kind"] != CARRIED]
        pieces = all_awaited(summary.key, view.awaited_entry_of) if summary.items.after else {}
        authors = Counter(event["author"] for event in changes if event.get("author"))
        closing = next((event for event in reversed(changes) if _finishes(event, summary)), None)
        owners = (
            spellings.setdefault(plain_name(name), name) for name in values_of("owner", summary.items.items)
        )
        threads.append(
            Thread(
                summary,
                counts,
                events,
                _tags(summary, changes, today),
                list(dict.fromkeys(owners)),
                [name for name, _ in authors.most_common()],
                day_of(closing["date"]) if closing else None,
                closing.get("author") if closing else None,
                links[summary.key],
                [(by_key[key], is_done) for key, is_done in pieces.items() if key in by_key],
            )
        )
    top, drafts = Path(reader.code.repository.top), view.handovers.uncommitted
    forge = links_for(reader.code.repository.setting("remote.origin.url") or "", top)
    only_there = [one for one in elsewhere.only_there if one.key not in view.known]
    return Project(top.name, now, view.config.stale_after_days, drafts, threads, forge, only_there)


def _finishes(event: StoryEvent, summary: Summary) -> bool:
    """A thread that is closing is finished, though no handover says so yet."""
    if summary.closing:
        return event["kind"] == COMMIT and event["commit"] == summary.closing
    return event["kind"] == CLOSED == summary.state


def _credited(events: list[StoryEvent]) -> list[StoryEvent]:
    """A handover that only lists what a commit named has not opened the thread."""
    for place, (commit, entry) in enumerate(pairwise(events), 1):
        if commit["kind"] == COMMIT and entry["kind"] == OPENED and "handover" in entry:
            said = Message(f"{commit['text']}\n\n{commit.get('body', '')}").summary()
            if reads_alike(entry["text"], said) and not entry.get("items"):
                listed = cast(
                    StoryEvent, {**entry, "author": commit.get("author", ""), "date": commit["date"]}
                )
                return [*events[:place], listed, *events[place + 1 :]]
    return events


def _tags(summary: Summary, changes: list[StoryEvent], today: datetime.date) -> list[str]:
    items, is_unfinished = summary.items, summary.state != CLOSED
    facts = {
        "overdue": summary.overdue,
        "due-soon": is_unfinished
        and not summary.closing
        and str(today) <= (items.due or "") <= str(today + WEEK),
        "stale": summary.stale,
        "held": summary.hold,
        "folded": not is_unfinished and any(texts_of(INTO, items.items)),
        "closing": summary.closing,
        "draft": any(map(is_draft, changes)),
        "unwritten": summary.unwritten,
    }
    return [summary.state, *(tag for tag, holds in facts.items() if holds)]


def _links(view: View, threads: list[Summary]) -> dict[str, dict[str, list[str]]]:
    waits = [(thread.key, other) for thread in threads for other in thread.blocked_by if other in view.known]
    folds = sorted(fold for fold in view.folds if fold[1] in view.known)
    links: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for pairs, there, back in ((waits, "Waits for", "Holds back"), (folds, "Folded into", "Takes over from")):
        for key, other in pairs:
            links[key].setdefault(there, []).append(other)
            links[other].setdefault(back, []).append(key)
    return links
