"""The file that joins the heads. Nothing here may depend on a clock, an author or chance."""

from handover.author.record import Written, uncommitted_paths
from handover.base.errors import Refused
from handover.chain.handovers import Handovers
from handover.chain.ledger import Ledger
from handover.chain.rules.cautions import cautions
from handover.chain.rules.files import bad_handover
from handover.chain.rules.links import broken_link
from handover.document.front_matter import FrontMatter
from handover.document.writing import write_document
from handover.snapshot.reader import Reader


def join_heads(reader: Reader) -> Written | None:
    """None if there is nothing to join."""
    ledger = Ledger(reader.work_tree())
    if draft := ledger.handovers.draft:
        ledger = Ledger(ledger.snapshot.without(ledger.handovers.paths[draft]))
    ledger, obsolete = without_disposable_joins(reader, ledger, sound_too=False)
    if faults := [*bad_handover(ledger), *broken_link(ledger)]:
        raise Refused(*faults)
    if len(ledger.heads) < 2:
        return _written_earlier(reader, ledger)
    written = join_of(ledger)
    written.obsolete = obsolete
    if draft:
        written.remarks.append(f"the draft {draft} is not joined; move it onto the join with: handover new")
    return written


def join_of(ledger: Ledger) -> Written:
    newest = max((ledger.handovers[head].front for head in ledger.heads), key=lambda front: front.time or 0)
    front = FrontMatter(tuple(ledger.heads), date=newest.date)
    data = write_document(front, ledger.join.entries.values(), title=f"Join of {len(ledger.heads)} handovers")
    name = _name_for(data)
    if moment := newest.moment:
        name = f"{moment:%Y-%m}/{moment:%Y-%m-%d-%H%M}-{name}"
    remarks = [_clash(ledger, key) for key in ledger.join.changed_on_both_sides]
    return Written(
        f"{ledger.config.directory}/{name}.md",
        data,
        uncommitted_paths(ledger),
        remarks,
        list(cautions(ledger)),
    )


def _clash(ledger: Ledger, key: str) -> str:
    joined = ledger.join.entries[key]
    sides = (ledger.handovers[head].entries.get(key) for head in ledger.heads)
    if any(side and side.markdown == joined.markdown for side in sides):
        return f"both sides set an item of `{key}`; it now has: {', '.join(joined.items)}"
    return f"`{key}` changed on both sides, so it stays open with both texts"


def without_disposable_joins(reader: Reader, ledger: Ledger, *, sound_too: bool) -> tuple[Ledger, list[str]]:
    """With their paths. They are uncommitted and unedited and, unless `sound_too`, from another branch."""
    obsolete: list[str] = []
    while paths := [
        ledger.handovers.paths[head]
        for head in ledger.heads
        if _is_disposable(reader, ledger.handovers, head) and (sound_too or ledger.handovers.missing_links)
    ]:
        obsolete += paths
        ledger = Ledger(ledger.snapshot.without(*paths))
    return ledger, obsolete


def _is_disposable(reader: Reader, handovers: Handovers, name: str) -> bool:
    return (
        handovers[name].is_join
        and handovers.is_uncommitted(name)
        and name.endswith(_name_for(reader.store.bytes_of(handovers.blob(name)).replace(b"\r\n", b"\n")))
    )


def _name_for(data: bytes) -> str:
    import hashlib

    return f"join-{hashlib.sha256(data).hexdigest()[:8]}"


def _written_earlier(reader: Reader, ledger: Ledger) -> Written | None:
    """A join that is still to be staged or committed."""
    handovers = ledger.handovers
    for head in (head for head in ledger.heads if handovers[head].is_join and handovers.is_uncommitted(head)):
        return Written(
            handovers.paths[head], reader.store.bytes_of(handovers.blob(head)), uncommitted_paths(ledger), []
        )
    return None
