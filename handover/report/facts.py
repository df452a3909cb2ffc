"""What the page says of the project and of each thread, before any markup."""

import datetime
import os
import time
from collections import Counter, defaultdict
from typing import NamedTuple

from handover.chain.ledger import CLOSED, Ledger
from handover.chain.timeline import CARRIED
from handover.chain.waits import awaited
from handover.document.items import plain_name, values_of
from handover.snapshot.reader import Reader
from handover.stories.gather import Summary, gather
from handover.stories.telling import Event, day_of, is_draft

# How far ahead a due date is soon, and how far back a change is recent.
WEEK = datetime.timedelta(days=7)


class Thread(NamedTuple):
    summary: Summary
    events: list[Event]
    # Its state, and then each word of the page's glossary that is true of it.
    tags: list[str]
    owners: list[str]
    # The busiest first.
    authors: list[str]
    closed_on: str | None
    # Other threads' keys, by how they bear on this one.
    links: dict[str, list[str]]


class Project(NamedTuple):
    name: str
    now: float
    stale_after_days: int
    drafts: list[str]
    threads: list[Thread]


def survey(reader: Reader) -> Project:
    ledger, now = reader.current(), time.time()
    today, links = datetime.date.fromtimestamp(now), _links(ledger)
    spellings: dict[str, str] = {}
    threads = []
    for summary, events in gather(reader, ledger, ledger.every_key()):
        changes = [event for event in events if event["kind"] != CARRIED]
        authors = Counter(event["author"] for event in changes if event.get("author"))
        closings = [day_of(event["date"]) for event in changes if event["kind"] == CLOSED]
        owners = (
            spellings.setdefault(plain_name(name), name) for name in values_of("owner", summary.items.items)
        )
        threads.append(
            Thread(
                summary,
                events,
                _tags(summary, changes, today, "Waits for" in links[summary.key]),
                list(dict.fromkeys(owners)),
                [name for name, _ in authors.most_common()],
                closings[-1] if closings and summary.state == CLOSED else None,
                links[summary.key],
            )
        )
    name = os.path.basename(reader.repository.top)
    return Project(name, now, ledger.config.stale_after_days, ledger.handovers.uncommitted, threads)


def _tags(summary: Summary, changes: list[Event], today: datetime.date, waits: bool) -> list[str]:
    items, is_unfinished = summary.items, summary.state != CLOSED
    facts = {
        "overdue": summary.overdue,
        "due-soon": is_unfinished and str(today) <= (items.due or "") <= str(today + WEEK),
        "stale": summary.stale,
        "held": is_unfinished and (waits or items.waiting or (items.until or "") > str(today)),
        "closing": summary.closing,
        "draft": any(map(is_draft, changes)),
        "unwritten": summary.unwritten,
    }
    return [summary.state, *(tag for tag, holds in facts.items() if holds)]


def _links(ledger: Ledger) -> dict[str, dict[str, list[str]]]:
    waits = [
        (key, other)
        for key in (*ledger.open, *ledger.pending)
        for other in awaited(key, ledger.next_entry_of)
    ]
    folds = sorted(fold for fold in ledger.folds if fold[1] in ledger.known)
    links: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for pairs, there, back in ((waits, "Waits for", "Holds back"), (folds, "Folded into", "Takes over from")):
        for key, other in pairs:
            links[key].setdefault(there, []).append(other)
            links[other].setdefault(back, []).append(key)
    return links
