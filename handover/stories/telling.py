"""A story as people read it."""

import datetime
from itertools import groupby
from typing import Annotated, NotRequired, TypedDict

from handover.base.results import CommitId, Schema
from handover.base.text import count
from handover.chain.timeline import CARRIED, KINDS


class Event(TypedDict):
    kind: Annotated[str, Schema(enum=KINDS)]
    date: str
    text: str
    commit: NotRequired[CommitId]
    handover: NotRequired[str]
    reverts: NotRequired[CommitId]
    body: NotRequired[str]
    author: NotRequired[str]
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


def source_of(event: Event) -> str:
    if "unwritten" in event:
        return "unwritten"
    return "" if event["kind"] == CARRIED else str(event.get("handover") or event["commit"][:7])
