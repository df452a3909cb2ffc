"""The headings of a document, and which of them a flag names."""

import re
import unicodedata

from handover.base.text import safe
from handover.importer.markup import unnumbered
from handover.importer.outline import Kind, Node

_ASIDE = re.compile(r"\s[-\u2013\u2014]+\s|[\u2014:;(\[]")


def headings(root: Node) -> list[Node]:
    """With the labels that hold a list or a table, and the file itself if it starts with one."""

    def holds_items(node: Node) -> bool:
        return any(child.kind in (Kind.ITEM, Kind.ROW) for child in node.children)

    below = [node for node in root.below() if node.section or (node.kind is Kind.LABEL and holds_items(node))]
    return [root, *below] if holds_items(root) else below


def named(root: Node, name: str) -> list[Node]:
    """Unless a heading has just this name, its number and what follows a dash may be left out."""
    wanted = _as_name(name)
    if not wanted:
        return []
    nodes = [node for node in (root, *root.below()) if node.section or node.children]
    if exact := [node for node in nodes if _as_name(node.words) == wanted]:
        return exact
    return [node for node in nodes if wanted in _short_names(node.words)]


def _short_names(heading: str) -> tuple[str, str]:
    words = unnumbered(heading)
    return _as_name(words), _as_name(_ASIDE.split(words)[0])


def _as_name(text: str) -> str:
    """Less its accents and the signs around it, which are hard to type."""
    letters = re.sub("[\u0300-\u036f\ufe0f`]", "", unicodedata.normalize("NFKD", safe(text).casefold()))
    name = " ".join(letters.replace("\u2019", "'").split())
    return re.sub(r"^\W+|[^\w+#)]+$", "", name) or name
