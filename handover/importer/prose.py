"""What is left of a document once its items are taken."""

import re
from dataclasses import replace

from handover.author.changes import Requested
from handover.base.text import safe
from handover.document import receipts
from handover.document.sections import section_named
from handover.document.writing import as_prose
from handover.importer.draft import Draft, Item, Taken
from handover.importer.earlier import Earlier
from handover.importer.originals import original
from handover.importer.source import Section, Source


def with_prose(draft: Draft, name: str) -> Requested | None:
    """The draft's changes, with their title and prose. None if the chain holds it all already."""
    changes, title = draft.changes, draft.source.title
    notes = [text for text in (_prose(draft), receipts.refusal(draft.refused)) if text]
    if not (changes.texts or notes):
        return None
    if draft.earlier.has_draft:
        return replace(changes, notes=notes)
    return replace(changes, notes=notes, title=title.heading if title else f"Imported from {safe(name)}")


def _prose(draft: Draft) -> str:
    """The sections that no handover holds yet, with a receipt for what is taken from each."""
    source, earlier, refused = draft.source, draft.earlier, draft.refused_before
    edited: list[str | None] = list(source.lines)
    starting: dict[int, list[Taken]] = {}
    for one in dict.fromkeys(draft.taken):
        _take_out(edited, one.item)
        starting.setdefault(one.item.lines.start, []).append(one)
    # What was taken out of a plan is in no handover, and doesn't make its section new.
    compared = list(edited)
    for item in refused:
        _take_out(compared, item)
    kept: list[str] = []
    for section in source.root.family:
        here = [one for number in range(section.start, section.stop) for one in starting.get(number, ())]
        new = [one for one in here if earlier.names.get(one.receipt[2]) is None]
        heading, text = _left_of(source, section, edited)
        if not earlier.holds((_left_of(source, section, compared)[1] if refused else text).split("\n")):
            kept += [text, receipts.written(one.receipt for one in here)]
        elif new:
            kept += [heading, receipts.written(one.receipt for one in new)]
        for item, (_, key, mark) in new:
            if item.text:
                kept.append(original(key, mark, item.text, source.text_of(item.lines)))
    if kept and source.title and _needs_heading(source.title, earlier):
        kept.insert(0, _safe(_heading(source.title), ""))
    return "\n\n".join(filter(None, kept))


def _needs_heading(title: Section, earlier: Earlier) -> bool:
    """If a draft has a title of its own, or this one has words that a title can't, such as a link's."""
    has_more = set(re.findall(r"[^\W_]+", title.markdown)) - set(re.findall(r"[^\W_]+", title.heading))
    return bool(earlier.has_draft or has_more) and not earlier.holds([_heading(title)])


def _take_out(lines: list[str | None], item: Item) -> None:
    if not item.stays:
        last = "" if lines[item.lines[-1]] == "" else None
        lines[item.lines.start : item.lines.stop] = [*[None] * (len(item.lines) - 1), last]


def _left_of(source: Source, section: Section, lines: list[str | None]) -> tuple[str, str]:
    """The section's heading, and the whole of it."""
    body = "\n".join(line for line in lines[section.body : section.stop] if line is not None).strip("\n")
    # The last line of a heading that has several is its underline.
    is_item = not any(lines[section.start : max(section.body - 1, section.start + 1)])
    heading = "" if is_item or not section.level or section is source.title else _heading(section)
    return heading, _safe(heading, body)


def _heading(section: Section) -> str:
    """Never that of a thread section, or a second title."""
    words = " ".join(section.markdown.split())
    return "#" * max(section.level, 2) + (f' "{words}"' if section_named(words) else f" {words}")


def _safe(heading: str, body: str) -> str:
    """Escaped here as it will be when written, so that a second import recognises it."""
    return "\n".join(as_prose(f"{heading}\n\n{body}"))
