"""The one verdict on a state. `status`, `boot`, `check`, the hooks and CI all get their findings here."""

from collections.abc import Callable, Iterable
from itertools import product

from handover.base.config import CONFIG_FILE
from handover.base.findings import ERROR, WARNING, Finding, has_errors
from handover.chain import mends
from handover.chain.ledger import Ledger
from handover.chain.rules import judge_chain
from handover.chain.state import Place
from handover.gate import landed
from handover.git import refs
from handover.snapshot.reader import Reader


def judge(
    reader: Reader,
    ledger: Ledger,
    branch: str | None = refs.CHECKED_OUT,
    earlier: Callable[[], Iterable[str]] = lambda: (),
    is_own: Callable[[Finding], bool] = lambda _: False,
    *,
    is_landing: bool = False,
) -> list[Finding]:
    """A fault that one of the `earlier` commits already had is only a warning, unless it `is_own` anyway.

    `is_landing` says that the state is what the default branch now holds, or is about to.
    """
    config = ledger.config
    if config.unchained_branches and config.is_unchained(refs.name_of(reader.repository, branch)):
        return []
    findings = judge_chain(ledger)
    excusable = [finding for finding in findings if finding.severity == ERROR and not is_own(finding)]
    _excuse_inherited(reader, ledger, excusable, earlier)
    healed = [f for f in excusable if config.pull_requests and f.rule in landed.HEALED_BY_A_HANDOVER]
    for finding in healed if is_landing else ():
        finding.severity = WARNING
    _excuse_inherited(reader, ledger, healed, lambda: _landed_states(reader, ledger))
    return [*findings, *_similar_branch(reader, config.default_branch)]


def _excuse_inherited(
    reader: Reader, ledger: Ledger, findings: list[Finding], earlier: Callable[[], Iterable[str]]
) -> None:
    for before in filter(
        None, map(reader.ledger_at, dict.fromkeys(earlier()) if has_errors(findings) else ())
    ):
        inherited = {finding.identity for finding in judge_chain(before)}
        adds_a_head = len(ledger.heads) > len(before.heads) and not ledger.config.joins_automatically
        for finding in findings:
            if finding.identity in inherited and not (adds_a_head and finding.rule == "two-heads"):
                finding.severity = WARNING


def _landed_states(reader: Reader, ledger: Ledger) -> list[str]:
    """As much of the default branch as this state holds."""
    last, repository = ledger.snapshot.commits[-1], reader.repository
    pairs = product([last.sha] if last.sha else last.parents, landed.landed_tips(repository, ledger.config))
    return [fork for own, tip in pairs for fork in repository.merge_bases(own, tip)]


def _similar_branch(reader: Reader, default: str | None) -> list[Finding]:
    """Whatever is to hold for the default branch would hold for none."""
    names = {branch.name for branch in refs.branches(reader.repository, like=default)()} if default else ()
    if not names or default in names:
        return []
    cause = f"`default_branch` is `{default}`, but the branch is spelt `{min(names)}`"
    mend = f"write `default_branch: {min(names)}`"
    return [Finding("similar-branch", cause, mend, severity=WARNING, path=CONFIG_FILE)]


def judge_without_config(reader: Reader, place: Place, earlier: Iterable[str]) -> list[Finding]:
    """For a state that has no configuration: a fault if one of the `earlier` commits had."""
    for sha in filter(reader.store.config_blob, earlier):
        restore = mends.restore(place, "the configuration", sha, CONFIG_FILE, CONFIG_FILE)
        labelled_mends = (("restore it", restore), ("to stop using handover", "handover uninstall"))
        cause = "the configuration has been removed, which turns every gate off"
        return [Finding("config-removed", cause, restore, path=CONFIG_FILE, labelled_mends=labelled_mends)]
    return []
