"""`squash_merges`: a topic branch's messages will be replaced by the one that the forge makes of them."""

from collections.abc import Iterator

from handover.base.config import Config
from handover.base.findings import ERROR, WARNING, Finding, has_errors
from handover.chain.commit import Commit
from handover.chain.ledger import Ledger
from handover.forges.shared.events import UNSEEN, Wording
from handover.gate import severity, verdict
from handover.gate.severity import Fact
from handover.git import refs
from handover.git.default_branch import DefaultBranch
from handover.git.repository import Repository
from handover.message.forge_shapes import is_any_revert
from handover.message.reading import Message
from handover.message.rules import at_configured_severity, judge_message
from handover.snapshot.reader import Reader


def will_be_squashed(repository: Repository, config: Config, branch: str | None) -> bool:
    """`branch` is None for a revision that is no branch's tip. A detached HEAD is on its way to a branch."""
    if not config.squash_merges or branch is None:
        return False
    name = refs.name_of(repository, branch)
    return name != DefaultBranch(repository, config.default_branch).name and not config.is_unchained(name)


def set_severities(
    findings: list[Finding], repository: Repository, config: Config, branch: str | None
) -> None:
    is_squashed = bool(findings) and will_be_squashed(repository, config, branch)
    severity.decide(findings, config, {Fact.WILL_BE_SQUASHED: is_squashed})


def judge_request(request: Wording, commits: list[Commit], config: Config) -> list[Finding]:
    """What the request's own words lack, or else the faults of the message that the forge will make."""
    if request is not UNSEEN:
        return _judge_words(request, commits, config)
    cause = "a branch's pipeline can't see the merge request's title or description, so they were not judged"
    mend = "to have them judged, run merge request pipelines, with `workflow: rules` in .gitlab-ci.yml"
    caution = Finding("unseen-request", cause, mend, severity=WARNING)
    return [caution, *(_judge_words(request, commits, config) if config.squash_message == "commits" else [])]


def _judge_words(request: Wording, commits: list[Commit], config: Config) -> list[Finding]:
    people = [c for c in commits if len(c.parents) < 2 and not config.exempts(c.author, c.email)]
    found = []
    if people:
        found = [
            finding
            for finding in judge_message(Message(request.title), config, shaped=True)
            if finding.line == 1
        ]
        _say_where(found, "in the pull request's title")
    # Under `pull_requests` the line may stand anywhere, and no commit's own message is held against it.
    needs_a_line = bool(people) and not (is_any_revert(request.title) or config.pull_requests)
    found += at_configured_severity(list(_missing_lines(request, commits, config, needs_a_line)), config)
    if has_errors(found):
        return found
    messages = {"once squashed": squashed_message(request, commits, config)}
    if request.keeps_a_lone_message and config.squash_message == "commits" and len(own := _own(commits)) == 1:
        messages["in its one commit, whose message the squash keeps"] = Message(own[0].message)
    for where, message in messages.items():
        faults = judge_message(message, config, shaped=bool(people))
        faults = [fault for fault in faults if fault.rule not in {finding.rule for finding in found}]
        _say_where(faults, where)
        found += severity.decide(faults, config, {Fact.ON_THE_SERVER: True})
    return found


def judge_squashed_chain(
    reader: Reader, request: Wording, commits: list[Commit], ledger: Ledger, base: str, branch: str
) -> list[Finding]:
    """One commit puts the request's handovers after all its work, and its parent may be their `base`."""
    tip = ledger.snapshot.commits[-1].sha
    forks = reader.repository.merge_bases(base, tip)
    if not (commits and forks):
        return []
    message = squashed_message(request, commits, ledger.config)
    squashed = Ledger(reader.squashed(tip, forks[0], ledger.config, message))
    found = [
        finding
        for finding in verdict.judge(reader, squashed, branch, lambda: forks)
        if finding.severity == ERROR
    ]
    _say_where(found, "once squashed", keep_line=True)
    return found


def squashed_message(request: Wording, commits: list[Commit], config: Config) -> Message:
    own = [commit.message.strip() for commit in _own(commits)]
    if config.squash_message == "description" and request is not UNSEEN:
        body = request.description
    else:
        body = (
            own[0].partition("\n")[2].strip() if len(own) == 1 else "\n\n".join(f"* {text}" for text in own)
        )
    return Message(f"{request.title}\n\n{body}")


def _own(commits: list[Commit]) -> list[Commit]:
    return [commit for commit in commits if len(commit.parents) < 2]


def _missing_lines(
    request: Wording, commits: list[Commit], config: Config, needs_a_line: bool
) -> Iterator[Finding]:
    listed = Message("\n\n".join([request.title, *(f"* {commit.message.strip()}" for commit in commits)]))
    if config.squash_message == "commits":
        if needs_a_line and not listed.thread_lines:
            mend = "git commit --amend --no-edit --trailer 'Thread: none'  # or the key that it advances"
            yield Finding("missing-thread", "no commit in the pull request has a `Thread:` line", mend)
        return
    described = squashed_message(request, commits, config)
    lines = [f"Thread: {key}" for key in listed.keys if key not in described.keys]
    lines += [f"Closes-Thread: {key}" for key in listed.closings() if key not in described.closings()]
    if lines or (needs_a_line and not described.thread_lines):
        cause = "the pull request's description lacks lines that its squashed commit needs"
        where = "near its start, since the job sees only that" if request.is_description_cut else "at its end"
        yield Finding(
            "missing-thread", cause, "\n".join([f"paste this {where}:", *(lines or ["Thread: none"])])
        )


def _say_where(findings: list[Finding], where: str, *, keep_line: bool = False) -> None:
    for finding in findings:
        finding.message = f"{where}, {finding.message}"
        finding.line = finding.line if keep_line else None
