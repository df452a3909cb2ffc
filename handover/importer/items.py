"""The items that import takes without a plan: unticked boxes, and those under a named heading."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from handover.document.receipts import THREAD
from handover.importer.draft import Draft, Item, Taken
from handover.importer.markup import TICKED, UNTICKED
from handover.importer.naming import Keys, fingerprint, id_of
from handover.importer.outline import Kind, Node

_STRUCK = re.compile(r"(?:\[ \]\s+)?[*_]*~~(?:(?!~~).)+~~[*_.]*", re.DOTALL)


def items_under(parent: Node, named: Collection[Node], is_named: bool = False) -> Iterator[Node]:
    """What is nested in an item goes with it. An item that holds unticked boxes only groups them."""
    is_named = is_named or parent in named
    for node in parent.children:
        is_done = node.starts_with(TICKED) or bool(_STRUCK.fullmatch(node.markdown))
        is_listed = is_named and node.kind in (Kind.ITEM, Kind.ROW) and not is_done
        if _is_open_box(node):
            yield node
        elif not is_listed or node in named or any(map(_is_open_box, node.below())):
            yield from items_under(node, named, is_named and not (is_done and node.kind is Kind.ITEM))
        elif node.children or UNTICKED.sub("", node.markdown, 1):
            yield node


def _is_open_box(node: Node) -> bool:
    has_text = bool(node.children or UNTICKED.sub("", node.markdown, 1))
    return has_text and node.starts_with(UNTICKED) and not _STRUCK.fullmatch(node.markdown)


def new_items(draft: Draft, named: Collection[Node]) -> list[tuple[Item, str]]:
    """Each with its mark. Those that are threads already are noted in the draft as taken."""
    covered, earlier, found = draft.covered, draft.earlier, []
    wanted = set(items_under(draft.root, named))
    repeats: Counter[str] = Counter()
    for node in draft.root.below():
        if node in wanted and not covered.isdisjoint(node.lines):
            # A plan may take a part of an item, and leave boxes in it.
            wanted.update(items_under(node, ()))
        if node.lines.start in covered:
            continue
        item = Item(node.text_in(draft.source), node.lines)
        mark = first = fingerprint(item.text, 0)
        if node in wanted:
            mark = fingerprint(item.text, repeats[first])
            repeats[first] += 1
        if mark in earlier.refused:
            draft.refused_before.append(item)
        # An earlier import may have taken an item that this one doesn't ask for.
        if mark in (earlier.names if node in wanted else earlier.imported):
            draft.taken.append(Taken(item, (THREAD, earlier.names[mark], mark)))
            covered.update(node.lines)
        elif node in wanted:
            found.append((item, mark))
    return found


def take_items(draft: Draft, named: Collection[Node]) -> None:
    empty = {node.words for node in named} - {node.words for node in named if any(items_under(node, named))}
    draft.remarks += [f"`{heading}` has no open list item or table row" for heading in sorted(empty)]
    found = new_items(draft, named)
    keys, covered = Keys(draft.earlier.used), draft.covered
    for item, mark in found:
        key = keys.take(item.text, mark)
        if mark in draft.earlier.refused:
            draft.left.append((item, key, "was left out of an earlier import"))
        elif not covered.isdisjoint(item.lines):
            draft.left.append((item, key, "is partly taken already"))
        else:
            draft.open(item, key, mark)
            if (ticket := id_of(item.text)) in draft.earlier.used:
                line = draft.source.numbers[item.lines.start]
                draft.remarks.append(f"`{ticket}` is a thread already, so line {line} is `{key}`")
