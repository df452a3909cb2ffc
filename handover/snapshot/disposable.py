"""Joins that can be thrown away: uncommitted and, as their names show, just as the tool wrote them."""

from handover.chain.handovers import Handovers
from handover.chain.ledger import Ledger
from handover.snapshot.store import Store


def name_of_join(data: bytes) -> str:
    import hashlib

    return f"join-{hashlib.sha256(data).hexdigest()[:8]}"


def without_disposable_joins(store: Store, ledger: Ledger, *, even_unbroken: bool) -> Ledger:
    """Unless `even_unbroken`, only those that were taken along to a branch without their heads."""
    while (even_unbroken or ledger.handovers.missing_links) and (
        heads := [head for head in ledger.heads if _is_disposable(store, ledger.handovers, head)]
    ):
        ledger = Ledger(ledger.snapshot.without(*(ledger.handovers.paths[head] for head in heads)))
    return ledger


def _is_disposable(store: Store, handovers: Handovers, name: str) -> bool:
    return (
        handovers[name].is_join
        and handovers.is_uncommitted(name)
        and name.endswith(name_of_join(store.bytes_of(handovers.blob(name)).replace(b"\r\n", b"\n")))
    )
