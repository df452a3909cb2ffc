"""Standing rules, which belong in a pinned note: prose gives way at the next handover."""

import re

from handover.base.errors import CannotJudge
from handover.base.keys import did_you_mean
from handover.importer import receipts
from handover.importer.choice import names
from handover.importer.draft import Draft, NewNote
from handover.importer.naming import Keys
from handover.importer.outline import Node, outline

_HEADING = re.compile(r"(?i)\b(?:rules|conventions|invariants|guardrails|pitfalls|gotchas|don'?ts)\b")
_RULE = re.compile(r"(?i)\b(?:never|always|do not|don't|must not)\b")


def pin(draft: Draft, heading: str) -> None:
    source = draft.source
    groups = [node for node in outline(source, "").below() if node.is_group and node.children]
    found = [node for node in groups if names(heading, node.words)]
    if not found:
        cause = (
            f"there is no section `{heading}` to pin{did_you_mean(heading, [node.words for node in groups])}"
        )
        raise CannotJudge(cause, "give a heading as the file has it")
    title, places = found[0].words.rstrip(":"), [source.trimmed(node.lines) for node in found]
    slug = Keys(()).take(title, source.mark_of(places[0]))
    text = "\n\n".join(map(source.text_of, places))
    draft.notes.append(NewNote(slug, "feedback", title, text, True))
    draft.take(receipts.NOTE, slug, places)


def unpinned(draft: Draft) -> list[str]:
    """The headings of the sections that read as rules, and that nothing has taken."""
    covered, found = draft.covered, []
    for node in outline(draft.source, "").below():
        if _reads_as_rules(node) and covered.isdisjoint(node.lines):
            covered.update(node.lines)
            found.append(node.words.rstrip(":"))
    return list(dict.fromkeys(found))


def _reads_as_rules(node: Node) -> bool:
    if not (node.is_group and node.children) or (
        node.section and node.section.level == 1 and node.has_sections
    ):
        return False
    rules = sum(bool(_RULE.search(child.words)) for child in node.children)
    return bool(_HEADING.search(node.words)) or rules * 2 >= max(len(node.children), 4)
