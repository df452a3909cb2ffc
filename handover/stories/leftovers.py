"""What was typed about a thread in this clone, and is in no handover that its story has."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from handover.base.config import handover_id
from handover.base.results import Nullable
from handover.base.text import iso_date
from handover.chain.change import CLOSE
from handover.chain.view import Overlay, View
from handover.document.entry import Entry, as_markdown
from handover.document.prose import DEFAULT_TITLE
from handover.logbook.lookup import words_of
from handover.logbook.orphans import Orphan
from handover.logbook.records import ChangeRecord, HandoverRecord
from handover.stories.telling import StoryEvent


class Leftover(NamedTuple):
    # The last is the title and the prose of a handover that changed the thread.
    kind: Literal["changed", "closed", "prose"]
    date: str
    branch: Nullable[str]
    text: str
    items: tuple[str, ...] = ()


def leftovers(
    view: View, events: list[StoryEvent], records: list[ChangeRecord | HandoverRecord]
) -> Iterator[Leftover]:
    texts = dict.fromkeys(text for event in events for text in (event["text"], event.get("about", "")))
    lines = {_plain(line) for text in texts for line in text.split("\n")}
    story, items = (
        " ".join(" ".join(texts).split()),
        {item for event in events for item in event.get("items", ())},
    )
    written = {record.path: record for record in records if isinstance(record, HandoverRecord)}
    carried = {name for record in written.values() for name in record.took}
    for record in records:
        if isinstance(record, ChangeRecord):
            change, words = record.change, words_of(record)
            is_told = all(line in lines or line in story for line in map(_plain, words.split("\n")))
            untold = tuple(item for item in change.items.add if item not in items)
            if untold or not is_told:
                kind: Literal["changed", "closed"] = "closed" if change.verb == CLOSE else "changed"
                yield Leftover(kind, iso_date(change.time), record.branch, "" if is_told else words, untold)
        elif written[record.path] is record and record.id not in carried:
            parts = ("" if record.title == DEFAULT_TITLE else record.title, record.prose.strip())
            if any(parts) and handover_id(record.path) not in view.handovers.paths:
                yield Leftover("prose", iso_date(record.time), record.branch, "\n".join(filter(None, parts)))


def as_it_was_left(
    view: View, key: str, orphans: list[Orphan], records: list[ChangeRecord | HandoverRecord]
) -> View:
    """With a thread that only the logbook knows. It is closed, unless it is still shown as an orphan."""
    typed = [record for record in records if isinstance(record, ChangeRecord)]
    if orphans:
        entry, seconds = Entry(key, orphans[0].as_change(None).text or ""), orphans[0].time
    else:
        seconds = typed[-1].change.time if typed else 0
        text = next((words for words in map(words_of, reversed(typed)) if words), "Nothing is left of it.")
        entry = Entry(key, as_markdown(text), iso_date(seconds)[:10])
    return View(view.written, Overlay({key: entry}, {key: seconds}))


def _plain(line: str) -> str:
    return " ".join(line.split()).removeprefix("- ")
