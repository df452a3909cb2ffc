"""The time axis, and the marks along it. They are SVG, since print and forced colours drop backgrounds."""

import datetime
from collections import defaultdict
from collections.abc import Iterable

from handover.chain.steps import CARRIED
from handover.chain.timeline import COMMIT
from handover.stories.telling import StoryEvent

_HOUR = 3600
_DAY = 24 * _HOUR
_MOST_TICKS = 7
# As percentages. A label outside them would be cut off, or run into "now".
_FIRST_TICK, _LAST_TICK = 3, 90
# A line of almost no length is drawn as its round cap: a dot that stays round at any width of the page.
_STROKES = {CARRIED: "7.5v5", COMMIT: "10h.001", "entry": "10h.001", "closed": "6v8"}


def seconds_of(event: StoryEvent) -> float:
    return datetime.datetime.fromisoformat(event["date"]).timestamp()


class Axis:
    def __init__(self, times: Iterable[float], now: float) -> None:
        self.start, self.end = min([*times, now - _HOUR]), now
        self.ticks = [
            (place, label)
            for moment, label in _round_moments(self.start, self.end)
            if _FIRST_TICK <= (place := self.at(moment.timestamp())) <= _LAST_TICK
        ]

    def at(self, seconds: float) -> float:
        """As a percentage of the width."""
        return round(min(max((seconds - self.start) / (self.end - self.start), 0), 1) * 100, 1)

    def labels(self) -> str:
        return "".join(f'<text x="{place}%" y="70%">{label}</text>' for place, label in self.ticks)

    def track(self, events: list[StoryEvent], is_closed: bool) -> str:
        # Marks that would fall on one spot are drawn once.
        marks: dict[str, set[float]] = defaultdict(set)
        for event in events:
            marks[event["kind"] if event["kind"] in _STROKES else "entry"].add(self.at(seconds_of(event)))
        places = set().union(*marks.values()) or {100.0}
        paths = {
            # As tall as any row, which cuts it off.
            "grid": "".join(f"M{place} 0v999" for place, _ in self.ticks),
            "life": f"M{min(places)} 10H{max(places) if is_closed else 100}",
        }
        return _drawing(paths, marks)


def sample(kind: str) -> str:
    """One mark, for the legend."""
    return _drawing({}, {kind: {50}})


def _drawing(paths: dict[str, str], marks: dict[str, set[float]]) -> str:
    for kind, stroke in _STROKES.items():
        paths[kind] = "".join(f"M{place} {stroke}" for place in sorted(marks.get(kind, ())))
    paths["hole"] = paths["entry"]
    paths["closed"] = paths.pop("closed")  # on top
    drawn = "".join(f'<path class="is-{name}" d="{path}"/>' for name, path in paths.items() if path)
    return f'<svg viewBox="0 0 100 20" preserveAspectRatio="none" aria-hidden="true">{drawn}</svg>'


def _round_moments(start: float, end: float) -> list[tuple[datetime.datetime, str]]:
    """Whole hours, days, months or years: the finest of them that leave room for their labels."""
    first, last = datetime.datetime.fromtimestamp(start), datetime.datetime.fromtimestamp(end)
    midnight = datetime.datetime.combine(first, datetime.time())
    for hours in (1, 3, 6, 12, 24, 48, 96, 168, 336):
        if end - start <= (_MOST_TICKS - 2) * hours * _HOUR:
            steps = range(int(end - start + _DAY) // (hours * _HOUR) + 1)
            moments = (midnight + datetime.timedelta(hours=hours * step) for step in steps)
            return [(at, f"{at:%H:%M}" if at.hour else f"{at.day} {at:%b}") for at in moments]
    months = range(first.year * 12 + first.month, last.year * 12 + last.month)
    step = next((n for n in (1, 2, 3, 6, 12, 24, 60) if len(months) <= _MOST_TICKS * n), 120)
    moments = (datetime.datetime(month // 12, month % 12 + 1, 1) for month in months if month % step == 0)
    return [(at, f"{at:%Y}" if at.month == 1 else f"{at:%b}") for at in moments]
