"""Judging a branch's move, which is the same at pre-push, at pre-receive and in CI."""

from collections.abc import Iterator
from dataclasses import dataclass
from shlex import quote

from handover.base.config import Config
from handover.base.findings import WARNING, Finding, has_errors
from handover.base.text import one_line
from handover.chain import mends
from handover.chain.ledger import CLOSED, Ledger
from handover.chain.rules import excuse_inherited, judge_chain
from handover.chain.state import Commit
from handover.gate.inherited import ledgers_at
from handover.gate.notes import judge_committed
from handover.gate.ranges import Verdict, commits_in, judge_messages, removal_of_config
from handover.message.reading import Message
from handover.message.rules import judge_request
from handover.snapshot.reader import Reader


@dataclass(frozen=True)
class Update:
    # The branch that moves or, for a pull request, the one that it would move.
    branch: str
    tip: str
    old: str | None = None
    is_default: bool = False
    # The default branch's tip, or the pull request's base.
    base: str | None = None
    # Arguments for rev-list that name what was pushed before.
    pushed: tuple[str, ...] = ()
    is_request: bool = False
    title: str | None = None


def configured_default(reader: Reader, tips: list[str | None]) -> str | None:
    """The default branch's name, in the first of these commits that gives one."""
    blobs = (reader.store.config_blob(tip) for tip in tips if tip)
    return next(filter(None, (reader.store.old_config(blob).default_branch for blob in blobs)), None)


def judge_update(reader: Reader, update: Update) -> Verdict:
    config = reader.config_at(update.tip)
    if config is None:
        return Verdict(0, _removal(reader, update))
    ledger = None if config.is_unchained(update.branch) else Ledger(reader.revision(update.tip, config))
    seen = [f"^{sha}" for sha in (update.old, update.base) if sha]
    commits = commits_in(
        reader, update.tip, [*seen, *(["--not", *update.pushed] if update.pushed else [])], config
    )
    findings = _judge_messages(reader, update, commits, config, ledger)
    if ledger:
        findings += _judge_chain(reader, update, ledger)
    if ledger and config.memory:
        earlier = reader.repository.merge_bases(update.base, update.tip) if update.base else [update.old]
        findings += judge_committed(reader, config, update.tip, list(filter(None, earlier)))
    is_cut = reader.is_cut(commits, config) or (ledger is not None and ledger.snapshot.is_cut)
    return Verdict(len(commits), findings, is_cut)


def _removal(reader: Reader, update: Update) -> list[Finding]:
    if update.base is None:
        return removal_of_config(reader, [update.old] if update.old else [])
    if not reader.store.config_blob(update.base):
        return []
    earlier = reader.repository.merge_bases(update.base, update.tip)
    return removal_of_config(reader, [update.old, *earlier] if update.old else earlier)


def _judge_messages(
    reader: Reader, update: Update, commits: list[Commit], config: Config, ledger: Ledger | None
) -> list[Finding]:
    findings = judge_messages(reader, commits, update.tip, ledger)
    if update.is_default:
        return findings
    if not update.is_request:
        findings = [finding for finding in findings if finding.rule != "unsquashed"]
    will_be_squashed = update.title is not None if update.is_request else ledger is not None
    if config.squash_merges and will_be_squashed:
        for finding in findings:
            finding.severity = WARNING
        people = [c for c in commits if len(c.parents) < 2 and not config.exempts(c.author, c.email)]
        if update.title is not None and people:
            findings += judge_request(update.title, [Message(commit.message) for commit in commits], config)
    return findings


def _judge_chain(reader: Reader, update: Update, ledger: Ledger) -> list[Finding]:
    findings = judge_chain(ledger)
    repository = reader.repository
    if update.is_default:
        if update.old and not repository.is_ancestor(update.old, update.tip):
            for earlier in ledgers_at(reader, [update.old]):
                findings += _rewritten_chain(earlier, ledger)
    elif update.base and has_errors(findings):
        # Where it forked counts too: the default branch may have mended the fault since.
        for earlier in ledgers_at(reader, [update.base, *repository.merge_bases(update.base, update.tip)]):
            excuse_inherited(findings, ledger, earlier)
    return findings


def _rewritten_chain(earlier: Ledger, ledger: Ledger) -> Iterator[Finding]:
    for key in sorted(earlier.known - ledger.known):
        change = f"{key}={quote(one_line(earlier.text_of(key), 400))}"
        fix = mends.new(ledger, f"--open {change}")
        if earlier.state(key) == CLOSED:
            fix = f"{fix.removesuffix(' --commit')} && handover new --close {change} --commit"
        cause = f"this forced push would forget `{key}`, which is {earlier.state(key)} on the branch now"
        yield Finding("rewritten-chain", cause, fix, key=key)
