"""Taking records back, for `undo` and `new --discard`. Each is printed, since nothing finds it afterwards."""

from collections.abc import Sequence

from handover.base.config import handover_id
from handover.chain.change import CLOSE, OPEN, Change
from handover.document.entry import as_text
from handover.document.prose import DEFAULT_TITLE, prose_of
from handover.logbook.lookup import HANDOVER, Lookup, names_of
from handover.logbook.places import PUSHED
from handover.logbook.records import (
    ANSWERED,
    EDIT,
    TAKING_IN,
    UNDONE,
    ChangeRecord,
    Ended,
    HandoverRecord,
    Record,
)
from handover.logbook.upcoming import Upcoming
from handover.snapshot.reader import Reader


def newest_command(upcoming: Upcoming) -> list[ChangeRecord]:
    """Its changes that are not written yet."""
    book, written = upcoming.book, upcoming.places.committed_changes
    own = [
        one
        for one in book.live.typed.values()
        if one.worktree == book.worktree and one.id not in written and one.role not in (EDIT, TAKING_IN)
    ]
    return [one for one in own if one.command == own[-1].command]


def everything(reader: Reader, upcoming: Upcoming) -> tuple[list[Record], list[str]]:
    """All that the next `new` would write: the records that end it, and a line for each part."""
    view, lines, handovers = upcoming.view, upcoming.lost_trailers, upcoming.written.handovers
    orphans = [one for one in upcoming.orphans(view) if view.state(one.key) and one.cause != PUSHED]
    drafts: list[HandoverRecord] = [*upcoming.lost_drafts, *filter(None, [upcoming.record])]
    told = [
        describe(one.change) for one in upcoming.here if one.change.verb == OPEN or not one.change.is_empty
    ]
    told += [f"`{key}`, {one.origin}" for key, one in lines.pending.items()]
    told += [*map(describe, lines.changes), *(orphan.told for orphan in orphans)]
    told += [_describe_draft(handover_id(one.path), one.title, one.prose) for one in upcoming.lost_drafts]
    if draft := upcoming.draft:
        told.append(_describe_draft(draft, *prose_of(reader.store.bytes_of(handovers.blob(draft)))))
    # Another worktree's words stay in the logbook's stories.
    book = upcoming.book
    own: list[ChangeRecord | HandoverRecord] = [one for one in upcoming.here if one.worktree == book.worktree]
    own += [
        book.live.written[name] for one in drafts for name in (one.id, *one.took) if name in book.live.written
    ]
    titles = _titles_of(
        [one for one in own if isinstance(one, HandoverRecord)], Lookup(reader.repository, book)
    )
    told += [f"the earlier title: {title}" for title in titles if title not in "\n".join(told)]
    others = [one.id for one in upcoming.here if one.worktree != book.worktree]
    others += [
        *(line.id for line in (*lines.recovered, *lines.closings)),
        *(n for one in orphans for n in one.ids),
    ]
    ended: list[Record] = [one for one in (undone(own), Ended(ANSWERED, tuple(others))) if one.ids]
    return ended, [f"discarded {line}" for line in told] or ["there are no unwritten changes"]


def _titles_of(drafts: list[HandoverRecord], lookup: Lookup) -> list[str]:
    """Every one that they have had."""
    records = (one for draft in drafts for one in lookup.about(HANDOVER + handover_id(draft.path)))
    titles = dict.fromkeys(one.title for one in records if isinstance(one, HandoverRecord))
    return [title for title in titles if title != DEFAULT_TITLE]


def undone(records: Sequence[ChangeRecord | HandoverRecord]) -> Ended:
    names = dict.fromkeys(name for record in records for name in names_of(record))
    return Ended(UNDONE, tuple(record.id for record in records), tuple(names))


def describe(change: Change) -> str:
    act = {OPEN: "the opening", CLOSE: "the closing"}.get(change.verb, "the update")
    items = [*(f"no {name}" for name in change.items.clear), *change.items.add]
    words = "\n".join(as_text(text) for text in (change.text, change.append) if text)
    return (
        f"{act} of `{change.key}`"
        + (f" ({', '.join(items)})" if items else "")
        + (f": {words}" if words else "")
    )


def _describe_draft(name: str, title: str, prose: str) -> str:
    words = "\n".join(filter(None, ("" if title == DEFAULT_TITLE else title, prose.strip())))
    return f"the draft {name}" + (f": {words}" if words else "")
