"""The one verdict on a state. `status`, `boot`, `check`, the hooks and CI all get their findings here."""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import product

from handover.base.config import CONFIG_FILE, Config
from handover.base.findings import WARNING, Finding
from handover.chain import mends
from handover.chain.ledger import Ledger
from handover.chain.rules import judge_chain
from handover.chain.state import SnapshotKind
from handover.gate import landed, severity
from handover.gate.blame import Blame
from handover.gate.locating import located
from handover.gate.severity import Fact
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
    blame = Blame(reader.repository, ledger)
    is_inherited = _was_in(reader, ledger, earlier)
    was_on_default = _was_in(reader, ledger, lambda: _landed_states(reader, ledger))

    def has_landed(finding: Finding) -> bool:
        return not is_own(finding) and (is_landing or was_on_default(finding))

    facts: dict[Fact, severity.Holds] = {
        Fact.INHERITED: lambda one: not is_own(one) and is_inherited(one),
        Fact.MADE_BY_A_REVERT: blame.is_a_reverts,
        Fact.LANDED_WITHOUT_A_DROP: lambda one: has_landed(one) and not blame.is_a_drop(one),
        Fact.LANDED_BY_A_BUTTON: lambda one: has_landed(one) and blame.is_a_buttons(one),
    }
    findings = [*severity.decide(judge_chain(ledger), config, facts), *_outdated_default(reader, config)]
    return located(reader.repository, findings)


def _was_in(reader: Reader, ledger: Ledger, shas: Callable[[], Iterable[str]]) -> Callable[[Finding], bool]:
    """A test of whether one of these commits had a fault. None is read until it is first made."""

    @cache
    def faults() -> set[object]:
        found: set[object] = set()
        for before in filter(None, map(reader.ledger_at, dict.fromkeys(shas()))):
            adds_a_head = len(ledger.heads) > len(before.heads) and not ledger.config.joins_automatically
            found.update(
                one.identity for one in judge_chain(before) if not (adds_a_head and one.rule == "two-heads")
            )
        return found

    return lambda finding: finding.identity in faults()


def _landed_states(reader: Reader, ledger: Ledger) -> list[str]:
    """As much of the default branch as this state holds."""
    last = ledger.snapshot.commits[-1]
    pairs = product([last.sha] if last.sha else last.parents, landed.landed_tips(reader, ledger.config))
    return [fork for own, tip in pairs for fork in reader.repository.merge_bases(own, tip)]


def _outdated_default(reader: Reader, config: Config) -> list[Finding]:
    """The tool goes by the branch that is there, but a CI job starts only for the one that is named."""
    default = reader.default_branch_in(config)
    if not default.is_renamed:
        return []
    cause = default.about_the_rename
    return [Finding("similar-branch", cause, "handover init", severity=WARNING, path=CONFIG_FILE)]


def judge_without_config(reader: Reader, place: SnapshotKind, earlier: Iterable[str]) -> list[Finding]:
    """For a state that has no configuration: a fault if one of the `earlier` commits had."""
    for sha in filter(reader.store.config_blob, earlier):
        restore = mends.restore(place, "the configuration", sha, CONFIG_FILE, CONFIG_FILE)
        labelled_mends = (("restore it", restore), ("to stop using handover", "handover uninstall"))
        cause = "the configuration has been removed, which turns every gate off"
        return [Finding("config-removed", cause, restore, path=CONFIG_FILE, labelled_mends=labelled_mends)]
    return []
