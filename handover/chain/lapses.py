"""The requests to close a thread that have lapsed, and of which no handover's writer has been told."""

from handover.chain.closing import CloseRequest
from handover.chain.commit import Commit
from handover.chain.ledger import Ledger


def untold_lapses(ledger: Ledger) -> dict[str, CloseRequest]:
    return {key: one for key, one in ledger.requests.items() if one.lapses and not _is_told(ledger, key, one)}


def causes_of(ledger: Ledger, request: CloseRequest) -> list[str]:
    """The commit that asked, and any that made it lapse."""
    shas = [request.commit]
    for _, _, cause in request.lapses:
        shas += [adder.sha for adder in ledger.ancestry.adders(cause)[:1]] or [cause]
    return shas


def _is_told(ledger: Ledger, key: str, request: CloseRequest) -> bool:
    if request.is_met and all(commit.sha != request.commit for commit in ledger.uncovered.get(key, ())):
        return True
    ancestry, shas = ledger.ancestry, causes_of(ledger, request)
    if not all(sha in ancestry.after for sha in shas):  # a checkpoint keeps those that are yet to be told
        return True
    later: list[tuple[str, Commit]] = [
        (name, adder)
        for name, adder in ledger.added
        if all(ancestry.after[sha] & ancestry.bit[adder.sha] for sha in shas)
        and not ledger.handovers[name].is_join
    ]
    # One that was rebased or squashed may be from before either had landed, unless it follows such a one.
    return any(
        not ledger.is_moved(name, adder)
        or any(other != name and ledger.handovers.chain.leads_to(other, name) for other, _ in later)
        for name, adder in later
    )
