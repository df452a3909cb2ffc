"""Judging committed history: the messages in a range, and the chain at its tip."""

from dataclasses import dataclass, field
from operator import attrgetter

from handover.base.config import CONFIG_FILE, Config
from handover.base.errors import CannotJudge
from handover.base.findings import WARNING, Finding
from handover.chain import mends
from handover.chain.ledger import Ledger
from handover.chain.rules import UNSHALLOW, judge_chain
from handover.chain.state import Commit
from handover.gate.inherited import config_removed
from handover.gate.notes import judge_committed
from handover.git import refs
from handover.message.reading import Message
from handover.message.rules import is_plainly_fine, judge_message, name_open_keys
from handover.progress import progress
from handover.snapshot.reader import Reader


@dataclass
class Verdict:
    commits_checked: int = 0
    findings: list[Finding] = field(default_factory=list)
    is_cut: bool = False


def history_is_cut(fix: str = UNSHALLOW) -> CannotJudge:
    return CannotJudge("this clone is shallow, and hides history that must be judged", fix)


def judge_range(reader: Reader, text: str) -> Verdict:
    """`text` is A..B, or REV for all of its history."""
    if "..." in text:
        raise CannotJudge(f"`{text}` has two tips", f"handover check {text.replace('...', '..')}")
    start, dots, end = text.rpartition("..")
    tip = reader.resolve(end or "HEAD")
    old = reader.resolve(start or "HEAD") if dots else None
    config = reader.config_at(tip)
    ledger = Ledger(reader.revision(tip, config)) if config else None
    commits = commits_in(reader, tip, [f"^{old}"] if old else [], config or Config())
    if (ledger and ledger.snapshot.is_cut) or reader.is_cut(commits, config or Config()):
        raise history_is_cut()
    findings = judge_messages(reader, commits, tip, ledger)
    branch = (
        refs.branch_named(reader.repository, end or "HEAD")
        if config and (config.squash_merges or config.unchained_branches)
        else None
    )
    if config and branch and config.will_be_squashed(branch):
        for finding in findings:
            finding.severity = WARNING
    if ledger is None:
        findings += removal_of_config(reader, reader.repository.merge_bases(old, tip) if old else [])
    elif not ledger.config.is_unchained(branch):
        findings += judge_chain(ledger)
        if ledger.config.memory:
            findings += judge_committed(
                reader, ledger.config, tip, reader.repository.merge_bases(old, tip) if old else []
            )
    return Verdict(len(commits), findings)


@progress("reading history")
def commits_in(reader: Reader, tip: str, exclusions: list[str], config: Config) -> list[Commit]:
    """Parents first."""
    since_commit = reader.since_commit([tip], config)
    revisions = [tip, *([f"^{since_commit}"] if since_commit else []), *exclusions]
    hidden = _ancestors([name.removeprefix("^") for name in exclusions], reader.commits, {since_commit})
    shas = hidden and _ancestors([tip], reader.commits, hidden)
    if not (hidden and shas):
        return reader.history.read(revisions, config)
    return sorted((reader.commits[sha] for sha in shas - hidden if sha), key=attrgetter("rank"))


def _ancestors(tips: list[str], commits: dict[str, Commit], stops: set[str | None]) -> set[str | None] | None:
    """With the stops. None unless all of them have been read already."""
    found, waiting = set(stops), list(tips)
    while waiting:
        if (sha := waiting.pop()) not in found:
            if sha not in commits or not commits[sha].rank:
                return None
            found.add(sha)
            waiting += commits[sha].parents
    return found


@progress("judging messages")
def judge_messages(reader: Reader, commits: list[Commit], tip: str, ledger: Ledger | None) -> list[Finding]:
    findings = []
    for commit in commits:
        if commit.config is None:
            continue
        config = reader.store.old_config(commit.config)
        if is_plainly_fine(commit.message, config):
            continue
        message = Message(commit.message)
        found = judge_message(message, config, shaped=len(commit.parents) < 2)
        if found and config.exempts(commit.author, commit.email):
            found = judge_message(message, config, shaped=False)
        for finding in found:
            _place(finding, commit, tip, commits[0])
            if finding.rule == "missing-thread" and ledger:
                name_open_keys(finding, list(ledger.open))
        findings += found
    return findings


def removal_of_config(reader: Reader, earlier: list[str]) -> list[Finding]:
    """For a tip with no configuration."""
    for sha in earlier:
        if reader.store.config_blob(sha):
            restore = f"git checkout {sha[:12]} -- {mends.from_top(CONFIG_FILE)}"
            return [config_removed(f"{restore} && {mends.commit('restore the configuration', CONFIG_FILE)}")]
    return []


def _place(finding: Finding, commit: Commit, tip: str, oldest: Commit) -> None:
    finding.commit, finding.line = commit.sha, None
    if finding.rule == "unsquashed":
        finding.fix += f" {oldest.parents[0][:12]}" if oldest.parents else " --root"
        return
    rebase = f"git rebase -i {commit.parents[0][:12] if commit.parents else '--root'}"
    reword = "git commit --amend" if commit.sha == tip else rebase
    finding.choices = (("to mend", finding.fix), ("reword it", reword))
    finding.fix = f"{reword}  # {finding.fix}"
