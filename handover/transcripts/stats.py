"""Weekly counts over the archive."""

import datetime
from collections import Counter, defaultdict
from typing import NamedTuple

from handover.agents.shared.records import AGENT, PERSON, TOOL_CALL
from handover.base.results import Date
from handover.transcripts import index
from handover.transcripts.archive import Archive
from handover.transcripts.search import Query

_WEEK = datetime.timedelta(weeks=1)


class Week(NamedTuple):
    week: Date
    prompts: int
    tool_calls: int
    words_to_read: int
    # None without a pattern.
    matches: int | None


def weekly(archive: Archive, query: Query | None) -> list[Week]:
    """A row for each week from the first to the last, named by its Monday in UTC."""
    weeks: dict[datetime.date, Counter[str]] = defaultdict(Counter)
    for saved, numbered in index.read(archive, lambda _: True):
        for message, _ in numbered:
            counts = {
                "prompts": message.role == PERSON,
                "tool_calls": message.role == TOOL_CALL,
                "words_to_read": len(message.text.split())
                if message.role == AGENT and not message.by_subagent
                else 0,
                "matches": bool(query and query.search(message)),
            }
            if any(counts.values()):
                weeks[_monday(message.time, saved.session.updated)].update(counts)
    span = [min(weeks) + _WEEK * n for n in range((max(weeks) - min(weeks)) // _WEEK + 1)] if weeks else []
    return [_week(monday, weeks[monday], query) for monday in span]


def _week(monday: datetime.date, counts: Counter[str], query: Query | None) -> Week:
    matches = int(counts["matches"]) if query else None
    return Week(
        str(monday), int(counts["prompts"]), int(counts["tool_calls"]), counts["words_to_read"], matches
    )


def _monday(time: str, otherwise: str) -> datetime.date:
    try:
        moment = datetime.datetime.fromisoformat(time)
        day = (moment.astimezone(datetime.UTC) if moment.tzinfo else moment).date()
    except (ValueError, OverflowError):
        day = datetime.datetime.fromisoformat(otherwise).date()
    return day - datetime.timedelta(days=day.weekday())
