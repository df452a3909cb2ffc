"""The chain as the next commit would leave it."""

from collections.abc import Iterator

from handover.base.config import CONFIG_FILE
from handover.base.findings import Finding, has_errors
from handover.chain import mends
from handover.chain.ledger import Ledger
from handover.chain.state import SnapshotKind
from handover.gate import secrets, severity, verdict
from handover.gate.severity import Fact
from handover.git import work_tree
from handover.snapshot.reader import Reader
from handover.snapshot.restored import ids_in

_LOST = ("dropped-thread", "unlisted-thread", "erased-thread")


def judge_index(reader: Reader, keys: list[str], only: list[str] | None = None) -> list[Finding]:
    """`keys` are those of the commit's own message, if known. A partial commit takes `only` these paths."""
    reader.objects.close()  # it holds on to the index that it first read
    config = reader.config_at("" if only is None or CONFIG_FILE in only else "HEAD")
    if config is None:
        return judge_absent_config(reader)
    ledger = Ledger(reader.index(config, keys, only))
    handovers = ledger.handovers
    # A new handover must list every key, whoever left it pending.
    hands_over = any(not handovers[name].is_join for name in handovers.uncommitted)
    findings = verdict.judge(
        reader,
        ledger,
        earlier=lambda: reader.parents,
        is_own=lambda finding: hands_over and finding.rule in _LOST,
    )
    # An amend looks like any commit, so HEAD's own entries may still be edited out.
    amendable = {
        ("erased-thread", erased.entry.key, erased.handover)
        for erased in ledger.erased
        if [erased.appeared.sha] == reader.parents and erased.handover in handovers.paths
    }
    severity.decide(findings, config, {Fact.MAY_BE_AMENDED: lambda finding: finding.identity in amendable})
    findings += _deleted_by_hand(reader, ledger)
    findings += secrets.judge_staged(reader, config, only)
    if not has_errors(findings):
        reader.remember_keys(ledger)
    return findings


def _deleted_by_hand(reader: Reader, ledger: Ledger) -> Iterator[Finding]:
    """A revert may delete a handover, and so may whatever brings that revert here."""
    repository, deleted = reader.repository, ledger.handovers.deleted
    if not deleted or work_tree.operation(repository, reader.objects) or repository.has_state("SQUASH_MSG"):
        return
    for name in sorted(deleted.keys() & ids_in(reader, reader.parents[0])):
        cause = "this handover is part of the chain, and the commit would delete it"
        mend = mends.restore_handover(ledger, deleted[name])
        yield Finding("deleted-handover", cause, mend, path=deleted[name].path)


def judge_absent_config(reader: Reader) -> list[Finding]:
    has_config, parents = reader.store.config_blob, reader.parents
    # A merge may bring in a removal that the other side has already made.
    if (
        len(parents) > 1
        and not all(map(has_config, parents))
        and any(map(has_config, reader.repository.merge_bases(*parents[:2])))
    ):
        return []
    return verdict.judge_without_config(reader, SnapshotKind.INDEX, parents)
