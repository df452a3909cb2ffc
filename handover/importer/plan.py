"""The changes that an import asks of the next handover."""

import os
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from handover.author.changes import Changes
from handover.base.text import safe
from handover.importer.earlier import Earlier, refusal
from handover.importer.naming import Keys, fingerprint, id_of
from handover.importer.parts import Item, Part
from handover.importer.prose import Named, prose
from handover.importer.source import Source

# The user's word on items, each by its first line, counted from 1, and its text.
Ticks = Mapping[tuple[int, str], bool]


class Plan(NamedTuple):
    # None if the chain holds it all already.
    changes: Changes | None
    # Each part, with the keys of its items.
    parts: list[tuple[Part, list[str]]]
    # The items that are no threads yet, in order, each with its key. Those with a doubt are not taken.
    new: list[tuple[Item, str]]
    remarks: list[str]


def plan(source: Source, path: str, parts: list[Part], earlier: Earlier, ticks: Ticks) -> Plan:
    changes = Changes()
    keys = Keys(earlier.used)
    seen: Counter[str] = Counter()
    keyed: dict[Part, list[str]] = {part: [] for part in parts}
    named: list[Named] = []
    new, refused, unticked, remarks = [], [], [], []
    found = [(item, part) for part in parts for item in part.items]
    # The sure ones go first, and so get the plainer keys.
    for item, part in sorted(found, key=lambda pair: bool(pair[0].doubt)):
        same = fingerprint(item.text, 0)
        mark = same if item.doubt else fingerprint(item.text, seen[same])
        seen[same] += 1
        line = item.lines.start + 1
        key = earlier.keys.get(mark)
        if key is None:
            key, tick = keys.take(item.text, mark), ticks.get((line, item.text))
            if mark in earlier.refused:
                refused.append(item)
                item = item._replace(doubt="was left out of an earlier import")
            if tick is False and not item.doubt:
                unticked.append(mark)
                continue
            item = item._replace(doubt=None) if tick else item
            new.append((item, key))
            if item.doubt:
                continue
            changes.add("open", key, item.text)
            if (ticket := id_of(item.text)) in earlier.used:
                remarks.append(f"`{ticket}` is a thread already, so line {line} is `{key}`")
        named.append((item, mark, key))
        keyed[part].append(key)
    changes.notes += filter(
        None, [prose(source, named, refused, earlier), refusal(unticked) if unticked else ""]
    )
    if not earlier.has_draft:
        changes.title = (
            source.title.heading if source.title else f"Imported from {safe(os.path.basename(path))}"
        )
    new.sort(key=lambda pair: pair[0].lines.start)
    return Plan(changes if changes.states or changes.notes else None, list(keyed.items()), new, remarks)
