"""`squash_merges`: a topic branch's messages will be replaced by the one that the forge makes of them."""

from handover.base.config import Config
from handover.base.findings import WARNING, Finding
from handover.chain.commit import Commit
from handover.git import refs
from handover.git.repository import Repository
from handover.message.reading import Message
from handover.message.rules import at_configured_severity, judge_message


def will_be_squashed(repository: Repository, config: Config, branch: str | None) -> bool:
    """`branch` is None for a revision that is no branch's tip. A detached HEAD is on its way to a branch."""
    if not config.squash_merges or branch is None:
        return False
    name = refs.name_of(repository, branch)
    return name != refs.default_branch(repository, config.default_branch) and not config.is_unchained(name)


def excuse(findings: list[Finding]) -> None:
    for finding in findings:
        finding.severity = WARNING


def judge_request(title: str, commits: list[Commit], config: Config) -> list[Finding]:
    """A pull request: its title becomes the subject, and its messages the body."""
    if all(len(commit.parents) > 1 or config.exempts(commit.author, commit.email) for commit in commits):
        return []
    found = judge_message(Message(title), config, shaped=True)
    needs_a_thread = any(finding.rule == "missing-thread" for finding in found)
    found = [finding for finding in found if finding.line == 1]
    for finding in found:
        finding.message = f"in the pull request's title, {finding.message}"
        finding.line = None
    if needs_a_thread and not any(Message(commit.message).thread_lines for commit in commits):
        fix = "git commit --amend --no-edit --trailer 'Thread: none'  # or the key that it advances"
        found.append(Finding("missing-thread", "no commit in the pull request has a `Thread:` line", fix))
    return at_configured_severity(found, config)
