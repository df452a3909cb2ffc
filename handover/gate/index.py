"""The chain as the next commit would leave it."""

from handover.base.config import CONFIG_FILE
from handover.base.findings import WARNING, Finding, has_errors
from handover.chain import mends
from handover.chain.ledger import Ledger
from handover.chain.rules import excuse_inherited, judge_chain
from handover.chain.state import Place
from handover.gate.inherited import config_removed, ledgers_at
from handover.gate.notes import judge_uncommitted
from handover.snapshot.reader import Reader

_LOST = ("dropped-thread", "unlisted-thread", "erased-thread")


def judge_index(reader: Reader, keys: list[str]) -> list[Finding]:
    """`keys` are those of the commit's own message, where that is known."""
    config = reader.config_at("")
    if config is None:
        return judge_absent_config(reader)
    if config.unchained_branches and config.is_unchained(reader.repository.branch):
        return []
    ledger = Ledger(reader.index(config, keys))
    findings = judge_chain(ledger)
    if has_errors(findings):
        _excuse(findings, ledger, reader)
    if not has_errors(findings):
        reader.remember_keys(ledger)
    return findings + judge_uncommitted(reader, config, Place.INDEX)


def judge_absent_config(reader: Reader) -> list[Finding]:
    having = [parent for parent in reader.parents if reader.store.config_blob(parent)]
    if not having:
        return []
    # A merge may bring in a removal that the other side has already made.
    if len(having) < len(reader.parents) and any(
        map(reader.store.config_blob, reader.repository.merge_bases(*reader.parents[:2]))
    ):
        return []
    return [config_removed(f"git checkout {having[0][:12]} -- {mends.from_top(CONFIG_FILE)}")]


def _excuse(findings: list[Finding], ledger: Ledger, reader: Reader) -> None:
    handovers = ledger.handovers
    # A new handover must list every key, whoever left it pending.
    hands_over = any(
        handovers.is_uncommitted(name) and not handovers[name].is_join for name in handovers.read
    )
    excusable = [finding for finding in findings if not (hands_over and finding.rule in _LOST)]
    for earlier in ledgers_at(reader, reader.parents if has_errors(excusable) else []):
        excuse_inherited(excusable, ledger, earlier)
    # An amend looks like any commit, so HEAD's own entries may still be edited out.
    amendable = {
        ("erased-thread", erased.entry.key, erased.handover)
        for erased in ledger.erased
        if [erased.appeared.sha] == reader.parents and erased.handover in handovers.paths
    }
    for finding in findings:
        if finding.identity in amendable:
            finding.severity = WARNING
