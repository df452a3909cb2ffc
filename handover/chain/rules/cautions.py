"""Warnings about what this version, or this clone, can't see."""

from collections.abc import Iterator

from handover.base.config import CONFIG_FILE
from handover.base.findings import WARNING, Finding
from handover.chain import mends
from handover.chain.ledger import Ledger


def cautions(ledger: Ledger) -> Iterator[Finding]:
    for line, cause in ledger.config.unknown_fields:
        mend = "correct it, or upgrade handover if a teammate's newer version wrote it"
        yield Finding("unknown-field", cause, mend, severity=WARNING, path=CONFIG_FILE, line=line)
    if ledger.is_cut:
        cause = "this clone is shallow, so threads that only older commits name can't be seen"
        yield Finding("shallow-history", cause, mends.UNSHALLOW, severity=WARNING)
