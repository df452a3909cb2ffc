"""The items that import takes by itself, and those that it only lists."""

from collections import Counter
from collections.abc import Iterator, Mapping

from handover.importer.draft import Draft
from handover.importer.naming import Keys, fingerprint, id_of
from handover.importer.parts import Item, Part, Taken
from handover.importer.receipts import THREAD

# The user's word on items, each by its first line, counted from 1, and its text.
Ticks = Mapping[tuple[int, str], bool]


def marked(parts: list[Part], draft: Draft) -> Iterator[tuple[Item, str]]:
    """Each item that no plan or pin took, with its mark. The sure ones go first, for the plainer keys."""
    seen: Counter[str] = Counter()
    covered = draft.covered
    for item in sorted((item for part in parts for item in part.items), key=lambda item: bool(item.doubt)):
        same = fingerprint(item.text, 0)
        mark = same if item.doubt else fingerprint(item.text, seen[same])
        seen[same] += 1
        if covered.isdisjoint(item.lines):
            yield item, mark


def guess(draft: Draft, parts: list[Part], ticks: Ticks) -> None:
    earlier, keys = draft.earlier, Keys(draft.earlier.used)
    for item, mark in marked(parts, draft):
        line = item.lines.start + 1
        key = earlier.names.get(mark)
        if key is None:
            key, tick = keys.take(item.text, mark), ticks.get((line, item.text))
            if mark in earlier.refused:
                draft.refused_before.append(item)
                item = item._replace(doubt="was left out of an earlier import")
            if tick is False and not item.doubt:
                draft.refused.append(mark)
                continue
            item = item._replace(doubt=None) if tick else item
            draft.listed.append((item, key))
            if item.doubt:
                continue
            draft.changes.add("open", key, item.text)
            if (ticket := id_of(item.text)) in earlier.used:
                draft.remarks.append(f"`{ticket}` is a thread already, so line {line} is `{key}`")
        draft.taken.append(Taken(item, (THREAD, key, mark)))
