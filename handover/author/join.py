"""The file that joins the heads. Nothing here may depend on a clock, an author or chance."""

from handover.author.record import NewHandover, uncommitted_paths
from handover.author.refusals import require_sound
from handover.chain.ledger import Ledger
from handover.document.front_matter import FrontMatter
from handover.document.writing import write_document
from handover.snapshot.disposable import name_of_join, without_disposable_joins
from handover.snapshot.reader import Reader


def join_heads(reader: Reader) -> NewHandover | None:
    """None if there is nothing to join."""
    ledger = Ledger(reader.work_tree())
    if draft := ledger.handovers.draft:
        ledger = Ledger(ledger.snapshot.without(ledger.handovers.paths[draft]))
    whole, ledger = ledger, without_disposable_joins(reader.store, ledger, even_unbroken=False)
    require_sound(ledger, ledger)
    if len(ledger.heads) < 2:
        return _written_earlier(reader, ledger)
    written = join_of(ledger)
    written.obsolete = disposed_of(whole, ledger)
    if draft:
        written.remarks.append(f"the draft {draft} is not joined; move it onto the join with: handover new")
    return written


def join_of(ledger: Ledger) -> NewHandover:
    newest = max((ledger.handovers[head].front for head in ledger.heads), key=lambda front: front.time or 0)
    front = FrontMatter(tuple(ledger.heads), date=newest.date)
    data = write_document(front, ledger.join.entries.values(), title=f"Join of {len(ledger.heads)} handovers")
    name = name_of_join(data)
    if moment := newest.moment:
        name = f"{moment:%Y-%m}/{moment:%Y-%m-%d-%H%M}-{name}"
    remarks = [_clash(ledger, key) for key in ledger.join.changed_on_both_sides]
    return NewHandover(
        f"{ledger.config.directory}/{name}.md", data, ledger, uncommitted_paths(ledger), remarks
    )


def _clash(ledger: Ledger, key: str) -> str:
    joined = ledger.join.entries[key]
    sides = (ledger.handovers[head].entries.get(key) for head in ledger.heads)
    if any(side and side.markdown == joined.markdown for side in sides):
        return f"both sides set an item of `{key}`; it now has: {', '.join(joined.items)}"
    return f"`{key}` changed on both sides, so it stays open with both texts"


def disposed_of(before: Ledger, after: Ledger) -> list[str]:
    """The paths of the joins that only the first has."""
    handovers = before.handovers
    gone = (name for name in handovers.uncommitted if name not in after.handovers.paths)
    return [handovers.paths[name] for name in gone if handovers[name].is_join]


def _written_earlier(reader: Reader, ledger: Ledger) -> NewHandover | None:
    """A join that is still to be staged or committed."""
    handovers = ledger.handovers
    for head in (head for head in ledger.heads if handovers[head].is_join and handovers.is_uncommitted(head)):
        return NewHandover(
            handovers.paths[head],
            reader.store.bytes_of(handovers.blob(head)),
            ledger,
            uncommitted_paths(ledger),
            [],
        )
    return None
