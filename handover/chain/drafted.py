"""A draft, as the changes that its entries make. `new` writes it afresh from those."""

from collections.abc import Iterator, Mapping

from handover.base.formatting import reads_alike
from handover.chain.applying import Applied
from handover.chain.change import CLOSE, DRAFT, OPEN, Change, between
from handover.document.entry import Entry
from handover.document.items import ItemChange
from handover.document.reading import Document


def changes_in_draft(
    draft: Document, followed: Mapping[str, Entry], applied: Applied, whole: Mapping[str, Entry]
) -> Iterator[Change]:
    """`whole` has each changed key's last open entry, as far as `new` knew more than the draft shows."""
    for key, listed in draft.entries.items():
        entry, before = listed.carried(), followed.get(key)
        before = before.carried() if before and before.is_open else None
        if entry == before and key not in applied.ledger.closing:
            continue
        if not entry.is_open and entry == applied.carried(key) and key in applied.ledger.pending:
            continue  # it only lists an erased closing again
        for change in _changes_to(entry, before, applied, whole.get(key)):
            told = change._replace(source=DRAFT, time=draft.front.time or 0, base=draft.front.base)
            yield change if change.is_fresh else told


def _changes_to(
    entry: Entry, before: Entry | None, applied: Applied, whole: Entry | None
) -> Iterator[Change]:
    key, ledger = entry.key, applied.ledger
    last = entry if entry.is_open else before_closing(entry, before, whole)
    if last and (entry.is_open or last != before):
        yield from _update(before, last, applied, is_exact=whole is not None)
    if entry.is_open:
        return
    request = ledger.requests.get(key)
    if request and reads_alike(
        entry.text, request.subject
    ):  # it only met the request, which is weighed afresh
        yield from [] if request.lapses else [applied.closing_for(key, request)]
        return
    items = tuple(item for item in entry.items if not (last and item in entry.owner_items))
    seen = before.markdown if before else None
    yield Change(CLOSE, key, entry.disposition, items=ItemChange(add=items), seen=seen, day=entry.closed_on)


def before_closing(closing: Entry, before: Entry | None, whole: Entry | None = None) -> Entry | None:
    """The open entry that a closing entry took the place of."""
    markdown = closing.was or (whole and whole.markdown) or (before and before.markdown)
    if not markdown:
        return None
    earlier = whole or before or Entry(closing.key, "")
    owners = closing.owner_items or (() if closing.was else earlier.owner_items)
    change = ItemChange.between(earlier.owner_items, owners)
    return Entry(closing.key, markdown, None, change.applied_to(earlier.items))


def _update(before: Entry | None, after: Entry, applied: Applied, *, is_exact: bool) -> Iterator[Change]:
    key, ledger = after.key, applied.ledger
    change, now = between(before, after), applied.carried(key)
    if before:
        if now != before and before.reads_as(after):
            return  # a change of layout gives way to what other work has done
        is_layout = now and now.markdown != before.markdown and reads_alike(before.markdown, after.markdown)
        yield change._replace(text=None) if is_layout else change
        return
    # A thread that comes back has its last owner again, unless a command has since cleared that.
    back = None if key in ledger.open else now if now and now.is_open else ledger.last_open(key)
    owners = back.owner_items if back else ()
    items = ItemChange.between(owners, after.items) if is_exact or after.owner_items else change.items
    if not _is_from_a_commit(after, applied):
        yield change._replace(items=items)
    elif any(items) or now is None or now.is_open:
        yield Change(OPEN, key, items=items, seen=after.markdown)


def _is_from_a_commit(entry: Entry, applied: Applied) -> bool:
    """Whether nobody typed its text, which `new` gave to a pending thread."""
    ledger, carried = applied.ledger, applied.carried(entry.key)
    if entry.key in ledger.pending and carried and carried.markdown == entry.markdown:
        return True
    return any(
        reads_alike(entry.text, text)
        for commit in ledger.snapshot.commits
        if entry.key in commit.keys
        for text in (commit.subject, commit.summary_for(entry.key))
    )
