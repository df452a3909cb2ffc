"""Rules for how handovers follow each other."""

from collections.abc import Iterator

from handover.base.findings import WARNING, Finding
from handover.base.keys import did_you_mean
from handover.chain import mends
from handover.chain.ledger import Ledger
from handover.chain.state import SnapshotKind


def broken_link(ledger: Ledger) -> Iterator[Finding]:
    handovers = ledger.handovers

    def finding(name: str, other: str, cause: str, mend: str) -> Finding:
        line = handovers[name].front.follows_line
        if name in handovers.deleted:  # there is no file to edit yet
            mend = mends.restore_handover(ledger, handovers.deleted[name])
        return Finding(
            "broken-link", cause, mend, path=handovers.paths[name], line=line, identity=(name, other)
        )

    edit = "edit `follows` to name the handover before this one; `handover log` lists them"
    # Those that were taken along by a switch. `new` removes them, and until then no commit may take them.
    left_over: dict[str, Finding] = {}
    for name, other in handovers.missing_links:
        if (
            ledger.kind is SnapshotKind.WORK_TREE
            and handovers[name].is_join
            and handovers.is_uncommitted(name)
        ):
            left_over[name] = finding(name, other, "it joins handovers of another branch", mends.new(ledger))
            left_over[name].severity = WARNING
        else:
            guess = did_you_mean(other, handovers.paths.keys() - {name})
            is_own_join = handovers[name].is_join and handovers.is_uncommitted(name)
            mend = mends.new(ledger) if name == handovers.draft or is_own_join else edit
            yield finding(name, other, f"it follows {other}, which is no handover here{guess}", mend)
    yield from left_over.values()
    for name, other in handovers.loops:
        yield finding(name, other, f"it follows {other}, which leads back to it: a cycle", edit)


def two_heads(ledger: Ledger) -> Iterator[Finding]:
    handovers = ledger.handovers
    # A handover that is unlinked may really follow one of the heads; a join, several.
    excused = sum(
        max(len(handovers.chain.follows[name]), 1 if handovers[name].is_placed else 2)
        for name in handovers.unlinked
    )
    if len(ledger.heads) - excused < 2:
        return
    if ledger.config.joins_automatically:
        for head in ledger.avoidable_heads:
            cause = f"its `follows` leaves out {', '.join(h for h in ledger.heads if h != head)}"
            yield Finding("two-heads", cause, mends.join(ledger), path=handovers.paths[head], identity=head)
    else:
        cause = f"the chain has {len(ledger.heads)} heads: {', '.join(ledger.heads)}"
        yield Finding("two-heads", cause, mends.join(ledger), path=handovers.paths[ledger.heads[-1]])


RULES = {"broken-link": broken_link, "two-heads": two_heads}
