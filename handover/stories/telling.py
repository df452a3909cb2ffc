"""A story as people read it."""

import datetime
from itertools import groupby
from typing import Annotated, NotRequired, TypedDict

from handover.base.formatting import reads_alike
from handover.base.results import CommitId, Schema
from handover.base.text import count
from handover.chain.steps import CARRIED
from handover.chain.timeline import COMMIT, KINDS
from handover.document.items import name_of


class StoryEvent(TypedDict):
    kind: Annotated[str, Schema(enum=KINDS)]
    date: str
    text: str
    commit: NotRequired[CommitId]
    handover: NotRequired[str]
    reverts: NotRequired[CommitId]
    # The number of the pull request that brought the commit, where a message gives one.
    pull_request: NotRequired[int]
    body: NotRequired[str]
    author: NotRequired[str]
    # The open text that a closing entry keeps, since no handover before it did.
    about: NotRequired[str]
    # What stands in the entry's brackets and, if an update changed that, what stood there before.
    items: NotRequired[list[str]]
    items_before: NotRequired[list[str]]
    # There, and true, only for a change that no handover holds yet.
    unwritten: NotRequired[bool]
    # The text that an update replaced.
    _text_before: NotRequired[str]


def day_of(date: str) -> str:
    try:
        return f"{datetime.datetime.fromisoformat(date).astimezone():%Y-%m-%d}"
    except (OverflowError, ValueError):  # the last day of the calendar, east of Greenwich
        return date[:10]


def collapsed(events: list[StoryEvent]) -> list[StoryEvent]:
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


def label_of(event: StoryEvent) -> str:
    return "revert" if "reverts" in event else str(event["kind"])


def text_changes(event: StoryEvent) -> str:
    """The lines that an update added or removed, with a sign. A text that is all new is given whole."""
    if "_text_before" not in event:
        return event["text"].strip()
    from difflib import SequenceMatcher

    old, new = (
        [line for line in text.split("\n") if line] for text in (event["_text_before"], event["text"])
    )
    if set(old).isdisjoint(new):
        return "\n".join(new)
    told = []
    for _, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        gone, added = old[start:end], new[new_start:new_end]
        if not reads_alike("\n".join(gone), "\n".join(added)):
            told += [
                f"{sign} {line.removeprefix('- ')}"
                for sign, lines in (("-", gone), ("+", added))
                for line in lines
            ]
    return "\n".join(told)


def item_changes(event: StoryEvent) -> list[str]:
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


def is_draft(event: StoryEvent) -> bool:
    return "handover" in event and "commit" not in event


def source_of(event: StoryEvent) -> str:
    if "unwritten" in event:
        return "unwritten"
    if event["kind"] == CARRIED:
        return ""
    if event["kind"] == COMMIT:
        number = f"#{event['pull_request']}" if "pull_request" in event else ""
        return ", ".join(filter(None, (event["commit"][:7], event.get("author"), number)))
    return f"draft {event['handover']}" if is_draft(event) else event["handover"]
