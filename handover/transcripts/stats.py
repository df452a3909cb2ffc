"""Weekly counts over the archive."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterable

from handover.transcripts.archive import Saved
from handover.transcripts.messages import messages
from handover.transcripts.search import Query
from handover.transcripts.shapes import AGENT, PERSON, TOOL_CALL

_WEEK = datetime.timedelta(weeks=1)


def weekly(sessions: Iterable[Saved], query: Query | None) -> list[dict[str, str | int]]:
    """A row for each week from the first to the last, named by its Monday in UTC."""
    weeks: dict[datetime.date, Counter[str]] = defaultdict(Counter)
    for saved in sessions:
        for message in messages(saved):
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
    return [
        {"week": str(week)} | {name: int(weeks[week][name]) for name in columns(query)[1:]} for week in span
    ]


def columns(query: Query | None) -> list[str]:
    return ["week", "prompts", "tool_calls", "words_to_read", *(["matches"] if query else [])]


def _monday(time: str, otherwise: str) -> datetime.date:
    try:
        moment = datetime.datetime.fromisoformat(time)
        day = (moment.astimezone(datetime.UTC) if moment.tzinfo else moment).date()
    except (ValueError, OverflowError):
        day = datetime.datetime.fromisoformat(otherwise).date()
    return day - datetime.timedelta(days=day.weekday())
