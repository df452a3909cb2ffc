"""What is left of a document once its items are taken."""

from handover.document.sections import section_named
from handover.document.writing import as_prose
from handover.importer.earlier import Earlier, receipt
from handover.importer.items import Item
from handover.importer.source import Section, Source

# An item with its fingerprint and its key.
Named = tuple[Item, str, str]


def prose(source: Source, named: list[Named], earlier: Earlier) -> str:
    """The sections that no handover holds yet. The title is among them only if a draft has its own."""
    edited: list[str | None] = list(source.lines)
    starting: dict[int, dict[str, str]] = {}
    for item, mark, key in named:
        edited[item.lines.start : item.lines.stop] = [item.stays or None] + [None] * (len(item.lines) - 1)
        if not source.lines[item.lines[-1]]:
            edited[item.lines[-1]] = ""
        starting.setdefault(item.lines.start, {})[mark] = key
    kept: list[str] = []
    for section in source.root.family:
        body = "\n".join(line for line in edited[section.body : section.stop] if line is not None).strip("\n")
        marks = {m: k for n in range(section.start, section.stop) for m, k in starting.get(n, {}).items()}
        is_item = section.level and edited[section.start] is None
        heading = "" if is_item or not section.level or section is source.title else _heading(section)
        text = _safe(heading, body)
        if not earlier.holds(text.split("\n")):
            kept += [text, *([receipt(marks)] if marks else [])]
        elif new := {mark: key for mark, key in marks.items() if mark not in earlier.keys}:
            kept += [heading, receipt(new)]
    if kept and source.title and earlier.has_draft and not earlier.holds([_heading(source.title)]):
        kept.insert(0, _heading(source.title))
    return "\n\n".join(filter(None, kept))


def _heading(section: Section) -> str:
    """Never that of a thread section, or a second title."""
    words = " ".join(section.markdown.split())
    return "#" * max(section.level, 2) + (f' "{words}"' if section_named(words) else f" {words}")


def _safe(heading: str, body: str) -> str:
    """Escaped here as it will be when written, so that a second import recognises it."""
    return "\n".join(as_prose(f"{heading}\n\n{body}"))
