"""A handover that was rebased onto an amended one still carries the old texts, which must not win."""

from collections.abc import Iterator

from handover.chain.ledger import Ledger
from handover.chain.missed_edits import MissedEdit
from handover.snapshot.reader import Reader

AMENDED = "amended"
# How many handovers one rebase is taken to move.
_DEEPEST = 10


def amendments(reader: Reader, ledger: Ledger) -> Iterator[MissedEdit]:
    """What changed beneath the heads since they were written. Only the clone that has their base can tell."""
    for head in ledger.heads:
        base = ledger.handovers[head].front.base
        if base and not ledger.handovers.is_uncommitted(head):
            yield from _beneath(reader, ledger, head, base)


def _beneath(reader: Reader, ledger: Ledger, head: str, base: str) -> Iterator[MissedEdit]:
    handovers, name = ledger.handovers, head
    for _ in range(_DEEPEST):
        adders, front = ledger.ancestry.adders(name), handovers[name].front
        followed = [other for other in front.follows if other in handovers.paths]
        is_moved = adders and ledger.is_moved(name, adders[0])
        if not (is_moved and len(followed) == 1 and reader.objects.commit(base)):
            return
        [other] = followed
        seen = reader.objects.get(f"{base}:{handovers.paths[other]}")
        if seen is None or seen.id != handovers.blob(other):
            start = reader.objects.commit(front.base or "")
            then = reader.ledger_at(start) if start else None
            # Otherwise its writer had it as a draft, and committed the two together.
            if then is None or (seen is None and all(one in handovers.paths for one in then.heads)):
                return
            for key, entry in handovers[other].entries.items():
                before = then.open.get(key)
                if before and not before.carried().reads_as(entry.carried()):
                    yield MissedEdit(other, AMENDED, adders[0], before.carried(), entry.carried())
        name = other
