"""Writing a handover, so that no text given can add or hide an entry."""

import re
from collections.abc import Iterable

from handover.core.document import read_document, split_document
from handover.core.entry import Entry, as_markdown, tidy
from handover.core.findings import CannotJudge
from handover.core.front_matter import FrontMatter
from handover.core.outline import CLOSED, OPEN, Outline, section_named

_EMPTY_SECTION = "None."
_MAX_PASSES = 20


def write_document(
    front: FrontMatter, entries: Iterable[Entry], *, title: str | None, notes: str = "", draft: bytes = b""
) -> bytes:
    """A handover's bytes. All of `draft` but its fields and entries stays where it is."""
    listed = {entry.key: entry for entry in entries}
    body = _without_entries(draft) if draft else []
    if title is not None:
        body = _with_title(body, title)
    if notes.strip():
        body = _with_notes(body, as_prose(notes))
    for section in (OPEN, CLOSED):
        lines = [line for e in listed.values() if e.is_open == (section == OPEN) for line in e.lines()]
        body = _with_section(body, section, lines)
    data = ("\n".join([*front.lines(), *body]).rstrip() + "\n").encode(errors="replace")
    written = read_document(data)
    if written.faults:
        fault = written.faults[0]
        raise CannotJudge(f"the handover would not be valid: {fault.cause}", fault.fix)
    if written.entries != listed:
        raise CannotJudge("the draft's prose would change its entries", "move it out of the thread sections")
    return data


def as_prose(text: str) -> list[str]:
    """Markdown from outside, with whatever would start or swallow a thread section escaped."""
    lines = tidy(text.removeprefix("\ufeff")).split("\n")
    for _ in range(_MAX_PASSES):
        outline = Outline(lines)
        unsafe = {line for _, line in outline.sections} | {fault.line - 1 for fault in outline.faults[:1]}
        if outline.unclosed is not None:
            unsafe.add(outline.unclosed)
        if not unsafe:
            return lines
        for number in unsafe:
            lines[number] = re.sub(r"^\s*", lambda indent: indent[0] + "\\", lines[number])
    return [line and f"> {line}" for line in as_markdown(text).split("\n")]


def _without_entries(draft: bytes) -> list[str]:
    _, outline, start = split_document(draft)
    dropped = {number for _, first, end, _ in outline.items for number in range(first, end)}
    lines = outline.lines
    for _, heading in outline.sections:
        if lines[heading + 1 : heading + 4] == ["", _EMPTY_SECTION, ""]:
            dropped.add(heading + 2)
    kept: list[str] = []
    for number in range(start, len(lines)):
        left_a_gap = number - 1 in dropped and not lines[number] and kept[-1:] == [""]
        if number not in dropped and not left_a_gap:
            kept.append(lines[number])
    return kept


def _with_title(body: list[str], title: str) -> list[str]:
    words = " ".join(as_markdown(title).split())
    heading = f'# "{words}"' if section_named(words.rstrip("# ")) else f"# {words}"
    place = Outline(body).title_lines
    if not place:
        return _joined([heading], body)
    return [*body[: place.start], heading, *body[place.stop :]]


def _with_notes(body: list[str], notes: list[str]) -> list[str]:
    if "\n".join(["", *notes, ""]) in "\n".join(["", *body, ""]):
        return body
    sections = Outline(body).sections
    place = sections[0][1] if sections else len(body)
    if sections and not body[place].lstrip().startswith("#"):
        place -= 1
    return _joined(body[:place], notes, body[place:])


def _with_section(body: list[str], section: str, entries: list[str]) -> list[str]:
    lines = entries or ([_EMPTY_SECTION] if section == OPEN else [])
    if not lines:
        return body
    outline = Outline(body)
    for name, heading in outline.sections:
        if name == section:
            return _joined(body[: heading + 1], lines, body[heading + 1 :])
    if outline.unclosed is not None:
        raise CannotJudge("the draft ends inside a code fence or a comment", "close it")
    return _joined(body, [f"## {section.capitalize()} threads"], lines)


def _joined(*blocks: list[str]) -> list[str]:
    texts = ("\n".join(block).strip("\n") for block in blocks)
    return "\n\n".join(filter(None, texts)).split("\n")
