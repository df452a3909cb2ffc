"""The whole page: the template, with its style, its script and the threads."""

import base64
import datetime
import hashlib
from collections import Counter
from importlib import resources
from string import Template

from handover.base.keys import NONE
from handover.base.text import count
from handover.chain.threads import CLOSED, OPEN, PENDING
from handover.report.facts import WEEK, Project
from handover.report.lane import escaped, lane, only_elsewhere
from handover.report.timeline import Axis, sample, seconds_of
from handover.system.progress import progress

_LEGEND = {"commit": "commit", "entry": "opened or updated", "carried": "carried", "closed": "closed"}


@progress("drawing the page")
def render(project: Project) -> str:
    now = datetime.datetime.fromtimestamp(project.now).astimezone()
    style, script = _asset("style.css"), _asset("page.js") if project.threads else ""
    return Template(_asset("page.html")).substitute(
        project=escaped(project.name),
        now=f"{now:%Y-%m-%d %H:%M %Z}",
        drafts="".join(
            f" It includes the draft {escaped(name)}, which is not committed yet." for name in project.drafts
        ),
        content=(_threads(project, now) if project.threads else _asset("empty.html"))
        + only_elsewhere(project.elsewhere),
        style=style,
        style_hash=_hash(style),
        script=script,
        script_hash=_hash(script),
    )


def _threads(project: Project, now: datetime.datetime) -> str:
    threads = project.threads
    axis = Axis((seconds_of(event) for thread in threads for event in thread.events), project.now)
    states = Counter(thread.summary.state for thread in threads)
    owners = sorted({name for thread in threads for name in thread.owners} - {NONE}, key=str.casefold)
    return Template(_asset("threads.html")).substitute(
        total=count(len(threads), "thread"),
        states=", ".join(f"{states[state]} {state}" for state in (OPEN, PENDING, CLOSED)),
        owners=_options(owners),
        closers=_options(
            sorted({thread.closed_by for thread in threads if thread.closed_by}, key=str.casefold)
        ),
        recently=now.date() - WEEK,
        week=count(WEEK.days, "day"),
        stale_after=count(project.stale_after_days, "day"),
        legend=" ".join(f"<span>{sample(kind)}{meaning}</span>" for kind, meaning in _LEGEND.items()),
        # On the clock that the page's dates go by, whatever the reader's own time zone.
        start=f"{datetime.datetime.fromtimestamp(axis.start):%Y-%m-%dT%H:%MZ}",
        end=f"{now:%Y-%m-%dT%H:%MZ}",
        ticks=axis.labels(),
        lanes="\n".join(lane(thread, axis, project.links) for thread in threads),
    )


def _options(names: list[str]) -> str:
    return "".join(f'<option value="{name}">{name}</option>' for name in map(escaped, names))


def _asset(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
