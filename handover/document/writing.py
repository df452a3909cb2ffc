"""Writing a handover, so that no text given can add or hide an entry."""

import re
from collections.abc import Collection, Iterable

from handover.base.errors import CannotJudge
from handover.base.text import tidy
from handover.document.entry import Entry, as_markdown, read_entry
from handover.document.front_matter import FrontMatter
from handover.document.outline import Outline
from handover.document.reading import read_document, split_document
from handover.document.sections import CLOSED, OPEN, section_named

_EMPTY_SECTION = "None."
_MAX_PASSES = 20


def write_document(
    front: FrontMatter,
    entries: Iterable[Entry],
    *,
    title: str | None,
    notes: str = "",
    draft: bytes = b"",
    changed: Collection[str] = (),
) -> bytes:
    """A handover's bytes. All of `draft` but its fields stays where it is; `changed` keys lead each list."""
    listed = {entry.key: entry for entry in entries}
    body = _with_entries_updated(draft, listed) if draft else []
    if title is not None:
        body = _with_title(body, title)
    if notes.strip():
        body = _with_notes(body, as_prose(notes))
    for section in (OPEN, CLOSED):
        body = _with_section(body, section, [e for e in listed.values() if e.is_open == (section == OPEN)])
    body = _with_changed_first(body, changed) if changed else body
    data = ("\n".join(_joined(front.lines(), _spaced(body))).rstrip() + "\n").encode()
    written = read_document(data)
    if written.faults:
        fault = written.faults[0]
        raise CannotJudge(f"the handover would not be valid: {fault.cause}", fault.mend)
    if written.entries != listed:
        raise CannotJudge("the draft's prose would change its entries", "move it out of the thread sections")
    return data


def as_prose(text: str) -> list[str]:
    """Markdown from outside, with whatever would start or swallow a thread section escaped."""
    lines = tidy(text.removeprefix("\ufeff")).split("\n")
    for _ in range(_MAX_PASSES):
        # With an item below, since later notes may put one there.
        outline = Outline([*lines, "", "- key: text"])
        unsafe = {line for _, line in outline.sections} | {fault.line - 1 for fault in outline.faults[:1]}
        if outline.unclosed is not None:
            unsafe.add(outline.unclosed)
        if not unsafe:
            return lines
        for number in unsafe:
            lines[number] = re.sub(r"^\s*", lambda indent: indent[0] + "\\", lines[number])
    return [line and f"> {line}" for line in as_markdown(text).split("\n")]


def _with_entries_updated(draft: bytes, listed: dict[str, Entry]) -> list[str]:
    """The draft's body. An entry that stays in its section stays in its place."""
    _, outline, start = split_document(draft)
    lines = outline.lines
    replaced: dict[int, list[str]] = {}
    for section, first, end, item in outline.items:
        replaced |= {number: [] for number in range(first, end)}
        entry = listed.get(read_entry(item, section == CLOSED).key)
        if entry and entry.is_open == (section == OPEN):
            replaced[first] = entry.lines()
    for _, heading in outline.sections:
        if lines[heading + 1 : heading + 4] == ["", _EMPTY_SECTION, ""]:
            replaced[heading + 2] = []
    kept: list[str] = []
    for number in range(start, len(lines)):
        if not (number - 1 in replaced and not lines[number] and kept[-1:] == [""]):
            kept += replaced.get(number, [lines[number]])
    return kept


def _with_changed_first(body: list[str], changed: Collection[str]) -> list[str]:
    """Within each unbroken list, so that a writer's own groups stay."""
    lists: list[list[tuple[int, int, bool]]] = []
    for section, first, end, item in Outline(body).items:
        if not lists or any(body[lists[-1][-1][1] : first]):
            lists.append([])
        lists[-1].append((first, end, read_entry(item, section == CLOSED).key in changed))
    body = list(body)
    for places in reversed(lists):
        texts = [body[first:end] for first, end, _ in sorted(places, key=lambda place: not place[2])]
        for (first, end, _), text in reversed(list(zip(places, texts, strict=True))):
            body[first:end] = text
    return body


def _spaced(body: list[str]) -> list[str]:
    """As prettier has it: an entry of several paragraphs has a blank line below it."""
    ends = {end for _, first, end, _ in Outline(body).items if "" in body[first:end]}
    return [f"\n{line}" if line and number in ends else line for number, line in enumerate(body)]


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


def _with_section(body: list[str], section: str, entries: list[Entry]) -> list[str]:
    """Adds those of the entries that the body lacks."""
    outline = Outline(body)
    ends = {
        read_entry(item, name == CLOSED).key: end for name, _, end, item in outline.items if name == section
    }
    lines = [line for entry in entries if entry.key not in ends for line in entry.lines()]
    if ends:
        return [*body[: max(ends.values())], *lines, *body[max(ends.values()) :]]
    if not lines and section == CLOSED:
        is_left_over = "\n".join(body).rstrip().endswith(f"\n{_heading(CLOSED)}")
        return _joined(body)[:-1] if is_left_over else body
    lines = lines or [_EMPTY_SECTION]
    for name, heading in outline.sections:
        if name == section:
            return _joined(body[: heading + 1], lines, body[heading + 1 :])
    if outline.unclosed is not None:
        raise CannotJudge("the draft ends inside a code fence or a comment", "close it")
    return _joined(body, [_heading(section)], lines)


def _heading(section: str) -> str:
    return f"## {section.capitalize()} threads"


def _joined(*blocks: list[str]) -> list[str]:
    texts = ("\n".join(block).strip("\n") for block in blocks)
    return "\n\n".join(filter(None, texts)).split("\n")
