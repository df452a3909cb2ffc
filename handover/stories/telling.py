"""A story as people read it."""

import datetime
from itertools import groupby
from typing import Annotated, NotRequired, TypedDict

from handover.base.results import CommitId, Schema
from handover.base.text import count
from handover.chain.timeline import CARRIED, KINDS
from handover.document.items import name_of


class Event(TypedDict):
    kind: Annotated[str, Schema(enum=KINDS)]
    date: str
    text: str
    commit: NotRequired[CommitId]
    handover: NotRequired[str]
    reverts: NotRequired[CommitId]
    body: NotRequired[str]
    author: NotRequired[str]
    # The open text that a closing entry keeps, since no handover before it did.
    about: NotRequired[str]
    # What stands in the entry's brackets and, if an update changed that, what stood there before.
    items: NotRequired[list[str]]
    items_before: NotRequired[list[str]]
    # There, and true, only for a change that no handover holds yet.
    unwritten: NotRequired[bool]


def day_of(date: str) -> str:
    try:
        return f"{datetime.datetime.fromisoformat(date).astimezone():%Y-%m-%d}"
    except (OverflowError, ValueError):  # the last day of the calendar, east of Greenwich
        return date[:10]


def folded(events: list[Event]) -> list[Event]:
    """Each run of `carried` as one event."""
    told = []
    for carried, group in groupby(events, key=lambda event: event["kind"] == CARRIED):
        run = list(group)
        if carried:
            until = (
                f", until {day_of(run[-1]['date'])}"
                if day_of(run[-1]["date"]) != day_of(run[0]["date"])
                else ""
            )
            run = [run[0] | {"text": f"through {count(len(run), 'handover')}{until}"}]
        told += run
    return told


def label_of(event: Event) -> str:
    return "revert" if "reverts" in event else str(event["kind"])


def item_changes(event: Event) -> list[str]:
    """What the event did to the entry's items, such as `due 2027-02-01 (was 2027-01-15)`."""
    now = event.get("items", [])
    before = event.get("items_before", now if event["kind"] == "updated" else [])
    gone = [item for item in before if item not in now]
    told = []
    for item in (item for item in now if item not in before):
        if replaced := next((old for old in gone if name_of(old) == name_of(item) and " " in old), None):
            gone.remove(replaced)
        told.append(f"{item} (was {replaced.partition(' ')[2]})" if replaced else item)
    return told + [f"no longer {item}" for item in gone]


def is_draft(event: Event) -> bool:
    return "handover" in event and "commit" not in event


def source_of(event: Event) -> str:
    if "unwritten" in event:
        return "unwritten"
    if event["kind"] == CARRIED:
        return ""
    return f"draft {event['handover']}" if is_draft(event) else event.get("handover") or event["commit"][:7]
