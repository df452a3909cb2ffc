"""Judging committed history: the messages in a range, and the chain at its tip."""

from operator import attrgetter
from typing import NamedTuple

from handover.base import shell
from handover.base.config import Config
from handover.base.errors import CannotJudge
from handover.base.findings import Finding
from handover.chain.commit import Commit
from handover.chain.ledger import Ledger
from handover.chain.mends import UNSHALLOW
from handover.chain.state import SnapshotKind
from handover.gate import landed, secrets, squashing, verdict
from handover.git import refs
from handover.message.rules import judge_text, name_open_keys
from handover.snapshot.reader import Reader
from handover.system.progress import progress


class Judged(NamedTuple):
    commits_checked: int
    findings: list[Finding]
    is_cut: bool = False


def history_is_cut(mend: str = UNSHALLOW) -> CannotJudge:
    return CannotJudge("this clone is shallow, and hides history that must be judged", mend)


def judge_range(reader: Reader, text: str) -> Judged:
    """`text` is A..B, or REV for all of its history."""
    if "..." in text:
        raise CannotJudge(
            f"`{text}` has two tips", shell.command("handover", "check", text.replace("...", ".."))
        )
    start, dots, end = text.rpartition("..")
    tip = reader.resolve(end or "HEAD")
    old = reader.resolve(start or "HEAD") if dots else None
    config = reader.config_at(tip)
    ledger = Ledger(reader.revision(tip, config)) if config else None
    commits = commits_in(reader, tip, [f"^{old}"] if old else [], config or Config())
    if (ledger and ledger.snapshot.is_cut) or reader.is_cut(commits, config or Config()):
        raise history_is_cut()
    findings = judge_messages(reader, commits, tip, ledger)
    settings = config or Config()
    landed.set_severities(findings, commits, settings, landed.landed_among(reader, settings, findings, tip))
    if ledger is None:
        forks = reader.repository.merge_bases(old, tip) if old else []
        return Judged(
            len(commits), findings + verdict.judge_without_config(reader, SnapshotKind.REVISION, forks)
        )
    by_branch = ledger.config.squash_merges or ledger.config.unchained_branches
    branch = refs.branch_named(reader.repository, end or "HEAD") if by_branch else None
    squashing.set_severities(findings, reader.repository, ledger.config, branch)
    findings += verdict.judge(reader, ledger, branch)
    # These are committed already, and may be pushed too.
    findings += secrets.judge_commits(reader, ledger.config, commits if old else [], are_public=True)
    return Judged(len(commits), findings)


@progress("reading history")
def commits_in(reader: Reader, tip: str, exclusions: list[str], config: Config) -> list[Commit]:
    """Parents first."""
    since_commit = reader.since_commit([tip], config)
    revisions = [tip, *([f"^{since_commit}"] if since_commit else []), *exclusions]
    hidden = _ancestors([name.removeprefix("^") for name in exclusions], reader.commits, {since_commit})
    shas = hidden and _ancestors([tip], reader.commits, hidden)
    if not (hidden and shas):
        return reader.history.read(revisions, config)
    # They were read nearly in the opposite order, which makes the sort cheap.
    inside = [commit for sha, commit in reversed(reader.commits.items()) if sha in shas and sha not in hidden]
    return sorted(inside, key=attrgetter("rank"))


def _ancestors(tips: list[str], commits: dict[str, Commit], stops: set[str | None]) -> set[str | None] | None:
    """With the stops. None unless all of them have been read already."""
    found, reached = set(stops), list(tips)
    for sha in reached:  # which grows on the way
        if sha not in found:
            commit = commits.get(sha)
            if commit is None or not commit.rank:
                return None
            found.add(sha)
            reached += commit.parents
    return found


@progress("judging messages")
def judge_messages(reader: Reader, commits: list[Commit], tip: str, ledger: Ledger | None) -> list[Finding]:
    findings = []
    configs = {blob: reader.store.old_config(blob) for blob in {commit.config for commit in commits} if blob}
    for commit in commits:
        if commit.config is None:
            continue
        config = configs[commit.config]
        found = judge_text(commit.message, config, shaped=len(commit.parents) < 2)
        if not found:
            continue
        if config.exempts(commit.author, commit.email):
            found = judge_text(commit.message, config, shaped=False)
        for finding in found:
            _place(finding, commit, tip, commits[0])
            if finding.rule == "missing-thread" and ledger:
                name_open_keys(finding, list(ledger.open))
        findings += found
    return findings


def _place(finding: Finding, commit: Commit, tip: str, oldest: Commit) -> None:
    finding.commit, finding.line = commit.sha, None
    if finding.rule == "unsquashed":
        finding.mend = _rebase(oldest, "--autosquash")
        return
    reword = "git commit --amend" if commit.sha == tip else _rebase(commit)
    finding.labelled_mends = (("to mend", finding.mend), ("reword it", reword))
    finding.mend = f"{reword}  # {finding.mend}"


def _rebase(first: Commit, *options: str) -> str:
    return shell.command(
        "git", "rebase", "-i", *options, first.parents[0][:12] if first.parents else "--root"
    )
