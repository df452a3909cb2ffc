"""The changes that an import asks of the next handover."""

import os
from collections import Counter
from typing import NamedTuple

from handover.author.changes import Changes
from handover.base import shell
from handover.base.errors import CannotJudge
from handover.base.keys import nearest
from handover.base.text import safe
from handover.importer.choice import Part, choose, names
from handover.importer.earlier import Earlier
from handover.importer.naming import fingerprint, id_of, key_for
from handover.importer.prose import Named, prose
from handover.importer.source import Source


class Plan(NamedTuple):
    # None if the chain holds it all already.
    changes: Changes | None
    # Each part, with the keys of its items.
    parts: list[tuple[Part, list[str]]]
    remarks: list[str]


def parts_of(source: Source, path: str, asked: tuple[str, ...]) -> list[Part]:
    parts = choose(source, os.path.basename(path), asked)
    if not parts:
        raise CannotJudge(f"{path} is empty", "handover new")
    for wanted in asked:
        if not any(names(wanted, part.heading) for part in parts):
            every = choose(source, os.path.basename(path), ())
            close = nearest(wanted, [part.heading for part in every])
            raise _no_section(f"{path} has no section `{wanted}`", source, path, every, close)
    if not any(part.taken for part in parts):
        raise _no_section(f"no section of {path} looks like open work", source, path, parts, None)
    return parts


def _no_section(cause: str, source: Source, path: str, parts: list[Part], close: str | None) -> CannotJudge:
    listed = [part for part in parts if part.heading]
    with_items = (part for part in listed if part.items)
    lists = {section.start + 1 for section in source.root.family if section.has_list}
    likely = next(with_items, None) or next((part for part in listed[::-1] if part.line in lists), None)
    heading = close or (likely.heading if likely else listed[-1].heading if listed else "")
    file = os.path.join(".", path) if path.startswith("-") else path
    headings = "".join(f"\n  {part.heading}" for part in listed)
    words = ("import", file, "--section", heading) if heading else ("new", "--notes", file)
    fix = shell.command("handover", *words)
    return CannotJudge(f"{cause}. Its headings are:{headings}", fix)


def plan(source: Source, path: str, parts: list[Part], earlier: Earlier) -> Plan:
    changes = Changes()
    used = set(earlier.used)
    seen: Counter[str] = Counter()
    named: list[Named] = []
    keyed, remarks = [], []
    for part in parts:
        first = len(named)
        for item in part.items:
            same = fingerprint(item.text, 0)
            mark = fingerprint(item.text, seen[same])
            seen[same] += 1
            key = earlier.keys.get(mark)
            if key is None:
                key = key_for(item.text, mark, used)
                used.add(key)
                changes.add("open", key, item.text)
                if (ticket := id_of(item.text)) in earlier.used:
                    remarks.append(
                        f"`{ticket}` is a thread already, so line {item.lines.start + 1} is `{key}`"
                    )
            named.append((item, mark, key))
        keyed.append((part, [key for _, _, key in named[first:]]))
    if notes := prose(source, named, earlier):
        changes.notes.append(notes)
    if not earlier.has_draft:
        changes.title = (
            source.title.heading if source.title else f"Imported from {safe(os.path.basename(path))}"
        )
    return Plan(changes if changes.states or notes else None, keyed, remarks)
