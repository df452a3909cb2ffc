"""`pull_requests`: a request is refused only for what its author can mend without a forced push."""

import re
from collections.abc import Iterator

from handover.base import shell
from handover.base.config import Config
from handover.base.findings import WARNING, Finding
from handover.chain.closing import REVERTED
from handover.chain.commit import Commit
from handover.chain.ledger import Ledger
from handover.forges.shared.events import Wording
from handover.message.forge_shapes import is_any_revert
from handover.message.reading import Message
from handover.message.rules import at_configured_severity, judge_message


def described(wording: Wording, number: int = 0) -> Message:
    """As a squash would have it, but without a template's comments, which nobody sees on the page."""
    description = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", wording.description)
    return Message(f"{wording.title} (#{number})\n\n{description}")


def judge_lines(wording: Wording, commits: list[Commit], config: Config, base: Config) -> list[Finding]:
    description = described(wording)
    slips = judge_message(description, config, shaped=False)
    for slip in slips:
        slip.message, slip.line, slip.severity = f"in the description, {slip.message}", None, WARNING
    is_work = any(
        len(commit.parents) < 2
        and not is_any_revert(commit.subject)
        and not any(one.exempts(commit.author, commit.email) for one in (config, base))
        for commit in commits
    )
    if not is_work or any(one.thread_lines for one in (description, *(Message(c.message) for c in commits))):
        return slips
    cause = "neither the pull request's description nor any of its commits has a `Thread:` line"
    where = "near the start of" if wording.is_description_cut else "to"
    mend = f"add a line {where} the description: `Thread: KEY`, or `Thread: none` if it advances no thread"
    return slips + at_configured_severity([Finding("missing-thread", cause, mend)], config)


def closings_at_risk(commits: list[Commit], ledger: Ledger) -> Iterator[Finding]:
    """After a rebase, history can't show that the later commit belonged to the same request."""
    own = {commit.sha for commit in commits}
    for key, request in ledger.requests.items():
        later = [sha for _, why, sha in (*request.lapses, *request.reviews) if sha in own and why != REVERTED]
        if request.commit in own and later and later[0] != request.commit:
            cause = f"it names `{key}` after {request.asker} asked to close that, so a rebase leaves it open"
            words = ("-m", request.subject, "-m", "The review is done.", "-m", f"Closes-Thread: {key}")
            mend = shell.command("git", "commit", "--allow-empty", *words)
            yield Finding("late-commit", cause, mend, severity=WARNING, key=key, commit=later[0])
