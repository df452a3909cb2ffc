"""Rules for each handover's own text."""

from collections.abc import Iterator

from handover.base.config import handover_id
from handover.base.findings import WARNING, Finding
from handover.chain import mends
from handover.chain.ledger import Ledger


def bad_handover(ledger: Ledger) -> Iterator[Finding]:
    handovers = ledger.handovers
    for name in handovers.irregular:
        for fault in handovers[name].faults:
            place = handovers.paths[name]
            identity = (name, fault.cause)
            yield Finding(
                "bad-handover", fault.cause, fault.mend, path=place, line=fault.line, identity=identity
            )
    for path in handovers.duplicates:
        cause = f"its id is also that of {handovers.paths[handover_id(path)]}"
        yield Finding("bad-handover", cause, "delete or rename one of the two", path=path, identity=path)


def stray_entry(ledger: Ledger) -> Iterator[Finding]:
    """Only a warning, since committed handovers have passed with such entries."""
    handovers = ledger.handovers
    for name in handovers.irregular:
        for line, heading, key in handovers[name].strays:
            if name in ledger.heads and key not in handovers[name].entries:
                mend = "make the heading `## Open threads` or `## Closed threads`"
            elif ledger.state(key) is None:
                mend = mends.new(ledger, "--open", f"{key}=where it stands")
            else:
                continue
            cause = f"`{key}` is not read as a thread, since it stands under `{heading}`"
            yield Finding(
                "stray-entry", cause, mend, severity=WARNING, key=key, path=handovers.paths[name], line=line
            )


RULES = {"bad-handover": bad_handover, "stray-entry": stray_entry}
