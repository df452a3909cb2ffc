"""Late edits and removed updates, as changes to the threads as those now stand."""

from handover.base.formatting import reads_alike
from handover.chain.applying import Applied
from handover.chain.change import UPDATE, Change, between, holds
from handover.chain.missed_edits import MissedEdit
from handover.document.entry import Entry
from handover.document.items import ItemChange


def apply_missed(missed: MissedEdit, applied: Applied) -> None:
    """Whatever doesn't fit is told, and stays in the thread's story."""
    key, source = missed.after.key, f"handover {missed.handover}"
    what = f"the {missed.how} {source}"
    origin, now = Change(UPDATE, key, source=source), applied.entry_of(key)
    if not missed.after.is_open:
        request = applied.ledger.closing.get(key)
        if now and now.is_open and not (request and reads_alike(missed.after.text, request.subject)):
            applied.remark(
                origin, f"withdrew the closing of `{key}` ({missed.after.text}): it is only in {what}"
            )
        if (last := _before_closing(missed.after, missed.before)) is None:
            return
        missed = missed._replace(after=last)
    if now and now.is_open and missed.was_current and (entry := missed.merged_into(now)) != now:
        applied.apply([between(now, entry)._replace(source=source, is_fresh=True)])
        text = f"copied into `{key}`, from {what}: {missed.after.told}"
        applied.remark(
            origin, text, unless=lambda last: last.is_open and not holds(last.markdown, entry.markdown)
        )
        now = entry
    if not (now and missed.is_in(now)):
        applied.remark(origin, f"did not copy into `{key}`, from {what}: {missed.after.told}")


def _before_closing(closing: Entry, before: Entry | None) -> Entry | None:
    """The open entry that a closing entry took the place of."""
    markdown = closing.was or (before and before.markdown)
    if not markdown:
        return None
    earlier = before or Entry(closing.key, "")
    owners = closing.owner_items or (() if closing.was else earlier.owner_items)
    change = ItemChange.between(earlier.owner_items, owners)
    return Entry(closing.key, markdown, None, change.applied_to(earlier.items))
