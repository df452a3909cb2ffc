"""A draft, as the changes that its entries make. `new` writes it afresh from those."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from handover.base.formatting import reads_alike
from handover.chain.applying import Applied
from handover.chain.change import CLOSE, DRAFT, OPEN, Change, between
from handover.document.entry import Entry
from handover.document.items import ItemChange
from handover.document.reading import Document


class Unshown(NamedTuple):
    """What `new` knew when it wrote a draft, and the draft doesn't show."""

    # Each changed key's last open entry, with the items that a closing leaves out. The text is empty if the
    # draft closes the key, so that a `Was:` which the user deletes stays deleted.
    whole: dict[str, Entry]
    # The reason of each closing that only met a `Closes-Thread:`.
    met: dict[str, str]

    @classmethod
    def of(cls, applied: Applied) -> "Unshown":
        whole = {key: entry for key, entry in applied.entries.items() if entry.is_open}
        whole |= {key: entry._replace(markdown="") for key, entry in applied.last_open.items()}
        return cls(
            whole, {key: applied.entries[key].text for key in applied.ledger.closing if applied.has_met(key)}
        )


def changes_in_draft(
    draft: Document, followed: Mapping[str, Entry], applied: Applied, unshown: Unshown
) -> Iterator[Change]:
    ledger = applied.ledger
    for key, listed in draft.entries.items():
        entry, before = listed.carried(), followed.get(key)
        before = before.carried() if before and before.is_open else None
        if entry == before and key not in applied.ledger.closing:
            continue
        if not entry.is_open and entry == applied.carried(key) and key in {*ledger.pending, *ledger.repeated}:
            continue  # it only lists a closing again
        for change in _changes_to(entry, before, applied, unshown):
            told = change._replace(source=DRAFT, time=draft.front.time or 0, base=draft.front.base)
            yield change if change.is_fresh else told


def _changes_to(entry: Entry, before: Entry | None, applied: Applied, unshown: Unshown) -> Iterator[Change]:
    key, ledger, whole = entry.key, applied.ledger, unshown.whole.get(entry.key)
    last = entry if entry.is_open else before_closing(entry, before, whole)
    if last and (entry.is_open or last != before):
        yield from _update(before, last, applied, is_exact=whole is not None)
    if entry.is_open:
        return
    request = ledger.requests.get(key)
    reasons = filter(None, (request and request.subject, unshown.met.get(key)))
    if any(reads_alike(entry.text, reason) for reason in reasons):  # the request is weighed afresh
        if request and not last and entry.owner_items:  # it was written for an entry that is not here
            yield Change(OPEN, key, items=ItemChange(add=entry.owner_items))
        if request is None:
            text = f"withdrew the closing of `{key}` ({entry.told}): the commit that asked for it is not here"
            applied.remark(Change(CLOSE, key, source=DRAFT), text, unless=lambda last: not last.is_open)
        elif not request.lapses:
            yield applied.closing_for(key, request)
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
