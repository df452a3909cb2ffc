"""The page's markup. Every user's text passes through `_text`."""

import base64
import datetime
import hashlib
import html
from importlib import resources
from string import Template
from typing import Any

from handover.base.text import count, one_line, safe
from handover.chain.ledger import CLOSED
from handover.graph.build import Graph, story
from handover.progress import progress
from handover.stories.telling import Event, day_of, folded, label_of, source_of

_TICKS = 5
_HOUR = 3600


@progress("drawing the page")
def render(graph: Graph, project: str, now: float) -> str:
    threads = [data for _, data in graph.nodes(data=True) if data["kind"] == "thread"]
    stories = {thread["key"]: story(graph, thread["key"]) for thread in threads}
    times = [_seconds(event) for events in stories.values() for event in events]
    axis = _Axis(min([*times, now - _HOUR]), now)
    style, script, page = (_asset(name) for name in ("style.css", "filter.js", "page.html"))
    tally = {
        state: sum(state in _tags(thread) for thread in threads)
        for state in ("open", "pending", "overdue", "stale", CLOSED)
    }
    return Template(page).substitute(
        project=_text(project),
        summary=", ".join(f"{number} {state}" for state, number in tally.items() if number)
        or "No threads yet",
        today=f"{datetime.datetime.fromtimestamp(now):%Y-%m-%d}",
        ticks=axis.ticks(),
        lanes="\n".join(_lane(thread, stories[thread["key"]], axis) for thread in threads),
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


class _Axis:
    def __init__(self, start: float, end: float) -> None:
        self._start, self._span = start, end - start

    def at(self, seconds: float) -> float:
        """As a percentage of the width."""
        return round(min(max((seconds - self._start) / self._span, 0), 1) * 100, 1)

    def ticks(self) -> str:
        shape = "%Y-%m-%d" if self._span > 96 * _HOUR else "%d %b %H:%M"
        moments = (
            datetime.datetime.fromtimestamp(self._start + self._span * n / (_TICKS - 1))
            for n in range(_TICKS)
        )
        return "".join(f"<span>{moment:{shape}}</span>" for moment in moments)


def _asset(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text(encoding="utf-8")


def _text(text: str) -> str:
    return html.escape(safe(text))


def _seconds(event: Event) -> float:
    return datetime.datetime.fromisoformat(event["date"]).timestamp()


def _tags(thread: dict[str, Any]) -> list[str]:
    return [thread["state"], *(flag for flag in ("overdue", "stale", "closing", "unwritten") if thread[flag])]


def _lane(thread: dict[str, Any], events: list[Event], axis: _Axis) -> str:
    badges = {
        "overdue": f"overdue since {thread['due']}",
        "stale": f"stale {count(thread['idle_days'], 'day')}",
    }
    shown = "".join(
        f'<span class="badge {tag}">{badges.get(tag, tag)}</span>' for tag in _tags(thread) if tag != "open"
    )
    facts = [count(thread["commits"], "commit"), f"carried through {count(thread['carried'], 'handover')}"]
    facts += map(_text, thread["items"])
    return (
        f'<details id="thread-{thread["key"]}" class="lane {" ".join(_tags(thread))}"><summary>'
        f'<span class="name"><b>{thread["key"]}</b>{shown}'
        f"<small>{_text(one_line(thread['text']))}</small></span>"
        f'<span class="track" aria-hidden="true">{_track(thread, events, axis)}</span></summary>'
        f'<p class="facts">{", ".join(facts)}</p><ol>{"".join(map(_item, folded(events)))}</ol></details>'
    )


def _track(thread: dict[str, Any], events: list[Event], axis: _Axis) -> str:
    # Marks that would fall on one spot are drawn once.
    marks = dict.fromkeys((event["kind"], axis.at(_seconds(event))) for event in events)
    places = [place for _, place in marks] or [100]
    start, end = min(places), max(places) if thread["state"] == CLOSED else 100
    bar = f'<i class="bar" style="left:{start}%;width:{end - start:.1f}%"></i>'
    return bar + "".join(f'<i class="mark is-{kind}" style="left:{place}%"></i>' for kind, place in marks)


def _item(event: Event) -> str:
    body = f"<pre>{_text(event['body'])}</pre>" if event.get("body") else ""
    return (
        f"<li><time>{day_of(event['date'])}</time><em>{label_of(event)}</em>"
        f"<div><span>{_text(event['text'])}</span> <code>{_text(source_of(event))}</code>{body}</div></li>"
    )
