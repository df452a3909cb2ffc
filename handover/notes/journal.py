"""The journal: a file a day, gathered into weeks and then highlights. Condensing them is the user's part."""

import datetime
import re
from collections.abc import Iterator
from typing import NamedTuple

from handover.base.formatting import blocks_of, unwrapped
from handover.base.text import is_date
from handover.chain.notes.log import ARCHIVE, JOURNAL
from handover.notes.store import NoteStore

HIGHLIGHTS = f"{JOURNAL}/highlights.md"

_DAYS_KEPT = 7
_WEEK_KEPT_DAYS = 30
_DAY = re.compile(rf"{JOURNAL}/(\d{{4}}-\d\d-\d\d)\.md")
_WEEK = re.compile(rf"{JOURNAL}/(\d{{4}})-W(0[1-9]|[1-4]\d|5[0-3])\.md")


class Roll(NamedTuple):
    source: str
    into: str


def write_entry(store: NoteStore, text: str, source: str) -> str:
    now = datetime.datetime.now().astimezone()
    path = f"{JOURNAL}/{now:%Y-%m-%d}.md"
    store.append(path, [" ".join(f"- {now.isoformat(timespec='seconds')} ({source}) {text}".split())])
    return path


def entries_in(text: str) -> list[str]:
    return [unwrapped(block) for block in blocks_of(text) if block.startswith(("- ", "* ", "+ "))]


def period_of(path: str) -> str | None:
    return "day" if _DAY.fullmatch(path) else "week" if _WEEK.fullmatch(path) else None


def due_to_roll(store: NoteStore) -> Iterator[Roll]:
    """A week made now stays until the next run, so that the user can condense it first."""
    today = datetime.date.today()
    paths = store.paths()
    days = {
        path: datetime.date.fromisoformat(day[1])
        for path in paths
        if (day := _DAY.fullmatch(path)) and is_date(day[1])
    }
    for week in filter(None, map(_WEEK.fullmatch, paths)):
        first_sunday = datetime.date.fromisocalendar(max(int(week[1]), 1), 1, 7)
        if (today - first_sunday).days - 7 * (int(week[2]) - 1) > _WEEK_KEPT_DAYS:
            yield Roll(week[0], HIGHLIGHTS)
    for path, date in days.items():
        if (today - date).days > _DAYS_KEPT:
            yield Roll(path, f"{JOURNAL}/{date:%G-W%V}.md")


def gather(store: NoteStore, roll: Roll) -> str:
    """Copies the source to both places, and returns where it is archived. Doing it twice adds nothing."""
    text = store.text_of(roll.source).strip()
    archived = f"{ARCHIVE}/{roll.source}"
    if text not in store.text_of(archived) or not text:
        store.append(archived, [text])
    if text and text not in (gathered := store.text_of(roll.into)):
        heading = f"## [{roll.source.removeprefix(JOURNAL + '/')[:-3]}](../{archived})"
        store.append(roll.into, [*([""] if gathered else []), heading, "", text.replace("## [", "### [")])
    return archived
