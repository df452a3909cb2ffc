"""The chain's rules. Each is a function from a ledger to its findings, listed in its module's `RULES`."""

from handover.base.findings import Finding
from handover.chain.ledger import Ledger
from handover.chain.rules import files, links, notes, threads
from handover.chain.rules.cautions import cautions

RULES = files.RULES | links.RULES | threads.RULES | notes.RULES
# The last three compare an old state with a new one, so the gates apply them.
CHAIN_RULES = (*RULES, "deleted-handover", "rewritten-chain", "config-removed")
# Those whose level a project may choose.
SETTABLE_CHAIN_RULES = ("purged-term", "likely-secret")


def judge_chain(ledger: Ledger) -> list[Finding]:
    return [finding for rule in (*RULES.values(), cautions) for finding in rule(ledger)]
