"""What is left of a document once its items are taken."""

from handover.document.sections import section_named
from handover.document.writing import as_prose
from handover.importer.earlier import Earlier, receipt
from handover.importer.parts import Item
from handover.importer.source import Section, Source

# An item with its fingerprint and its key.
Named = tuple[Item, str, str]


def prose(source: Source, named: list[Named], refused: list[Item], earlier: Earlier) -> str:
    """The sections that no handover holds yet. The title is among them only if a draft has its own."""
    edited: list[str | None] = list(source.lines)
    starting: dict[int, dict[str, str]] = {}
    for item, mark, key in named:
        _take_out(edited, item)
        starting.setdefault(item.lines.start, {})[mark] = key
    # What was taken out of a plan is in no handover, and doesn't make its section new.
    compared = list(edited)
    for item in refused:
        _take_out(compared, item)
    kept: list[str] = []
    for section in source.root.family:
        marks = {m: k for n in range(section.start, section.stop) for m, k in starting.get(n, {}).items()}
        heading, text = _left_of(source, section, edited)
        if not earlier.holds((_left_of(source, section, compared)[1] if refused else text).split("\n")):
            kept += [text, *([receipt(marks)] if marks else [])]
        elif new := {mark: key for mark, key in marks.items() if mark not in earlier.keys}:
            kept += [heading, receipt(new)]
    if kept and source.title and earlier.has_draft and not earlier.holds([_heading(source.title)]):
        kept.insert(0, _heading(source.title))
    return "\n\n".join(filter(None, kept))


def _take_out(lines: list[str | None], item: Item) -> None:
    if not item.shares_lines:
        last = "" if lines[item.lines[-1]] == "" else None
        lines[item.lines.start : item.lines.stop] = [*[None] * (len(item.lines) - 1), last]


def _left_of(source: Source, section: Section, lines: list[str | None]) -> tuple[str, str]:
    """The section's heading, and the whole of it."""
    body = "\n".join(line for line in lines[section.body : section.stop] if line is not None).strip("\n")
    is_item = section.level and lines[section.start] is None
    heading = "" if is_item or not section.level or section is source.title else _heading(section)
    return heading, _safe(heading, body)


def _heading(section: Section) -> str:
    """Never that of a thread section, or a second title."""
    words = " ".join(section.markdown.split())
    return "#" * max(section.level, 2) + (f' "{words}"' if section_named(words) else f" {words}")


def _safe(heading: str, body: str) -> str:
    """Escaped here as it will be when written, so that a second import recognises it."""
    return "\n".join(as_prose(f"{heading}\n\n{body}"))
