"""Judging a branch's move, which is the same at pre-push, at pre-receive and in CI."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from handover.base import shell
from handover.base.config import Config
from handover.base.findings import ERROR, Finding
from handover.base.text import one_line
from handover.chain import mends
from handover.chain.commit import Commit
from handover.chain.ledger import Ledger
from handover.chain.state import SnapshotKind
from handover.chain.threads import CLOSED
from handover.forges.shared.events import UNSEEN, Wording
from handover.gate import landed, requests, secrets, severity, squashing, verdict
from handover.gate.ranges import Judged, commits_in, judge_messages
from handover.gate.severity import Fact
from handover.snapshot.reader import Reader


class Stage(Enum):
    """Where a move is judged: before it leaves its author, before the server takes it, or afterwards."""

    CLONE = auto()
    SERVER = auto()
    JOB = auto()


class BranchKind(Enum):
    DEFAULT = auto()
    TOPIC = auto()
    REQUEST = auto()


class Update(NamedTuple):
    gate: Stage
    kind: BranchKind
    # The branch that moves or, for a pull request, the one that it would move.
    branch: str
    tip: str
    old: str | None = None
    # The default branch's tip, or the pull request's base.
    base: str | None = None
    # Arguments for rev-list that name what was pushed before.
    pushed: tuple[str, ...] = ()
    # None in a merge queue, which has done its squashing.
    wording: Wording | None = None
    # The merge of `tip` into `base`, where the service has not made one.
    merged: str | None = None

    @property
    def outcome(self) -> str:
        """The commit whose files the branch would have."""
        return self.merged or self.tip

    @property
    def is_landing(self) -> bool:
        return self.kind is BranchKind.DEFAULT and self.gate is not Stage.CLONE


def configured_default(reader: Reader, tips: list[str | None]) -> str | None:
    """The default branch's name, in the first of these commits that gives one."""
    blobs = (reader.store.config_blob(tip) for tip in tips if tip)
    return next(filter(None, (reader.store.old_config(blob).default_branch for blob in blobs)), None)


def judge_update(reader: Reader, update: Update) -> Judged:
    config = reader.config_at(update.outcome)
    if config is None:
        return Judged(0, _removal(reader, update))
    ledger = None if config.is_unchained(update.branch) else Ledger(reader.revision(update.outcome, config))
    seen = [f"^{sha}" for sha in (update.old, update.base) if sha]
    commits = commits_in(
        reader, update.tip, [*seen, *(["--not", *update.pushed] if update.pushed else [])], config
    )
    findings = _judge_messages(reader, update, commits, config, ledger)
    if update.wording:
        findings += _judge_request(reader, update, update.wording, commits, config, ledger)
    findings += secrets.judge_commits(reader, config, commits, are_public=update.gate is Stage.JOB)
    if ledger:
        findings += _judge_chain(reader, update, ledger)
    if ledger and update.wording and update.base and config.squash_merges:
        known = {(finding.rule, finding.key) for finding in findings if finding.severity == ERROR}
        squashed = squashing.judge_squashed_chain(
            reader, update.wording, commits, ledger, update.base, update.branch
        )
        findings += [finding for finding in squashed if (finding.rule, finding.key) not in known]
    is_cut = reader.is_cut(commits, config) or (ledger is not None and ledger.snapshot.is_cut)
    return Judged(len(commits), findings, is_cut)


def _removal(reader: Reader, update: Update) -> list[Finding]:
    if update.base is None:
        return verdict.judge_without_config(reader, SnapshotKind.REVISION, [update.old] if update.old else [])
    if not reader.store.config_blob(update.base):
        return []
    earlier = reader.repository.merge_bases(update.base, update.tip)
    return verdict.judge_without_config(
        reader, SnapshotKind.REVISION, [update.old, *earlier] if update.old else earlier
    )


def _judge_messages(
    reader: Reader, update: Update, commits: list[Commit], config: Config, ledger: Ledger | None
) -> list[Finding]:
    findings = judge_messages(reader, commits, update.tip, ledger)
    if update.kind is BranchKind.TOPIC:
        findings = [finding for finding in findings if finding.rule != "unsquashed"]
        squashing.set_severities(findings, reader.repository, config, update.branch)
    severity.decide(findings, config, {Fact.WILL_BE_SQUASHED: update.wording is not None})
    if update.is_landing and update.gate is Stage.JOB:
        on_default = {finding.commit for finding in findings}
    else:
        on_default = landed.landed_among(reader, config, findings, update.tip)
    is_pushed = update.gate is not Stage.CLONE
    landed.set_severities(
        findings, commits, config, on_default, is_landing=update.is_landing, is_pushed=is_pushed
    )
    return findings


def _judge_request(
    reader: Reader,
    update: Update,
    wording: Wording,
    commits: list[Commit],
    config: Config,
    ledger: Ledger | None,
) -> Iterator[Finding]:
    """Its title and description, and the message that merging it would make."""
    if config.squash_merges:
        yield from squashing.judge_request(wording, commits, config)
    if config.pull_requests and wording is not UNSEEN:
        base = reader.store.old_config(reader.store.config_blob(update.base or update.tip))
        yield from requests.judge_trailers(wording, commits, config, base)
    if ledger:
        yield from requests.links_at_risk(commits, ledger)
    if ledger and not (config.squash_merges and config.squash_message == "description"):
        yield from requests.trailers_at_risk(wording, commits, ledger)
    if ledger and not config.squash_merges:
        yield from requests.closings_at_risk(commits, ledger)


def _judge_chain(reader: Reader, update: Update, ledger: Ledger) -> list[Finding]:
    repository, base, old = reader.repository, update.base, update.old

    def inherited_from() -> list[str]:
        # Where it forked counts too: the default branch may have mended the fault since.
        return [base, *repository.merge_bases(base, update.outcome)] if base else []

    findings = verdict.judge(reader, ledger, update.branch, inherited_from, is_landing=update.is_landing)
    is_forced = update.kind is BranchKind.DEFAULT and old and not repository.is_ancestor(old, update.tip)
    if old and is_forced and (earlier := reader.ledger_at(old)):
        findings += _rewritten_chain(earlier, ledger)
    return findings


def _rewritten_chain(earlier: Ledger, ledger: Ledger) -> Iterator[Finding]:
    for key in sorted(earlier.known - ledger.known):
        change = f"{key}={one_line(earlier.text_of(key), 400)}"
        mend = mends.new(ledger, "--open", change)
        if earlier.state(key) == CLOSED:
            mend = shell.chained(
                mend.removesuffix(" --commit"),
                shell.command("handover", "new", "--close", change, "--commit"),
            )
        cause = f"this forced push would erase `{key}`, which is {earlier.state(key)} on the remote branch"
        yield Finding("rewritten-chain", cause, mend, key=key)
