"""Standing rules, which belong in a pinned note: prose gives way at the next handover."""

from handover.base.errors import CannotJudge
from handover.base.keys import did_you_mean
from handover.document.receipts import NOTE
from handover.importer.draft import Draft, NewNote
from handover.importer.naming import Keys
from handover.importer.sections import headings, named


def pin(draft: Draft, heading: str) -> None:
    source = draft.source
    found = [node for node in named(draft.root, heading) if node.children]
    if not found:
        nearest = did_you_mean(heading, [node.words for node in headings(draft.root) if node.children])
        cause = f"there is no section `{heading}` to pin{nearest}"
        raise CannotJudge(cause, "give a heading as the file has it")
    title, places = found[0].words.rstrip(":"), [source.trimmed(node.lines) for node in found]
    slug = Keys(()).take(title, source.mark_of(places[0]))
    text = "\n\n".join(map(source.text_of, places))
    draft.notes.append(NewNote(slug, "feedback", title, text, True))
    draft.take(NOTE, slug, places)
