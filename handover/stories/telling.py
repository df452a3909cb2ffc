"""A story as people read it."""

import datetime
from itertools import groupby
from typing import Any

from handover.base.text import count
from handover.chain.timeline import CARRIED

Event = dict[str, Any]


def day_of(event: Event) -> str:
    try:
        return f"{datetime.datetime.fromisoformat(event['date']).astimezone():%Y-%m-%d}"
    except (OverflowError, ValueError):  # the last day of the calendar, east of Greenwich
        return str(event["date"][:10])


def folded(events: list[Event]) -> list[Event]:
    """Each run of `carried` as one event."""
    told = []
    for carried, group in groupby(events, key=lambda event: event["kind"] == CARRIED):
        run = list(group)
        if carried:
            until = f", until {day_of(run[-1])}" if day_of(run[-1]) != day_of(run[0]) else ""
            run = [run[0] | {"text": f"through {count(len(run), 'handover')}{until}"}]
        told += run
    return told


def label_of(event: Event) -> str:
    return "revert" if "reverts" in event else str(event["kind"])


def source_of(event: Event) -> str:
    return "" if event["kind"] == CARRIED else str(event.get("handover") or event["commit"][:7])
