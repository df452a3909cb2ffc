"""A pull request's lines: whether it has one, and which of them a button would throw away."""

import re
from collections.abc import Iterator

from handover.base import shell
from handover.base.config import Config
from handover.base.findings import WARNING, Finding
from handover.chain import mends
from handover.chain.closing import REVERTED, asks_to_close
from handover.chain.commit import Commit
from handover.chain.ledger import Ledger
from handover.chain.threads import CLOSED
from handover.forges.shared.events import Wording
from handover.gate import severity
from handover.gate.severity import Fact
from handover.message.forge_shapes import is_any_revert
from handover.message.reading import Message
from handover.message.rules import at_configured_severity, judge_message

# A line as people type it in Markdown: as code, in bold, or as an item of a list.
_DRESSED_LINE = re.compile(r"(?im)^ {,3}(?:[-+*] +)?([`*]*(?:closes-)?thread[`*]*:.*)")


def described(wording: Wording, number: int = 0) -> Message:
    """As a squash would have it, but without a template's comments, which nobody sees on the page."""
    description = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", wording.description)
    description = _DRESSED_LINE.sub(lambda line: re.sub(r"[`*]", "", line[1]).rstrip(" ."), description)
    return Message(f"{wording.title} (#{number})\n\n{description}")


def judge_trailers(wording: Wording, commits: list[Commit], config: Config, base: Config) -> list[Finding]:
    description = described(wording)
    slips = judge_message(description, config, shaped=False)
    for slip in slips:
        slip.message, slip.line = f"in the description, {slip.message}", None
    severity.decide(slips, config, {Fact.IN_A_DESCRIPTION: True})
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
    # Only `none` may be thrown away, as a merge does with the description.
    labelled_mends = (
        ("if it advances no thread", f"add the line `Thread: none` {where} the description"),
        ("if it does", _empty_commit(wording.title, "It names the thread.", "Thread: KEY")),
    )
    mend = "; ".join(f"{when}, {what}" for when, what in labelled_mends)
    missing = Finding("missing-thread", cause, mend, labelled_mends=labelled_mends)
    return slips + at_configured_severity([missing], config)


def links_at_risk(commits: list[Commit], ledger: Ledger) -> Iterator[Finding]:
    """A deleted handover is read from history, which a squash would leave without it."""
    own = {commit.sha for commit in commits}
    for name, version in ledger.handovers.deleted.items():
        if all(adder.sha in own for adder in ledger.ancestry.adders(name)):
            cause = "this request both adds and deletes the handover, so a squash would lose it"
            yield Finding("deleted-handover", cause, mends.new(ledger), path=version.path)


def trailers_at_risk(wording: Wording, commits: list[Commit], ledger: Ledger) -> Iterator[Finding]:
    """Those that only the description has, and that would say something new."""
    description = described(wording)
    closings = description.closings().keys() - {key for commit in commits for key in asks_to_close(commit)}
    for key in description.keys:
        is_closing = key in closings and ledger.state(key) != CLOSED and key not in ledger.closing
        if is_closing or key not in ledger.known:
            line = f"{'Closes-Thread' if is_closing else 'Thread'}: {key}"
            cause = f"only the description says `{line}`, and most ways of merging discard that"
            mend = _empty_commit(wording.title, "It names the thread.", line)
            yield Finding("lost-line", cause, mend, severity=WARNING, key=key)


def closings_at_risk(commits: list[Commit], ledger: Ledger) -> Iterator[Finding]:
    """After a rebase, history can't show that the later commit belonged to the same request."""
    own = {commit.sha for commit in commits}
    for key, request in ledger.requests.items():
        later = [
            sha
            for _, why, sha in (*request.lapses, *request.own_branch_lapses)
            if sha in own and why != REVERTED
        ]
        if request.commit in own and later and later[0] != request.commit:
            cause = f"this names `{key}` after {request.asker} closes it, so the rebase button leaves it open"
            mend = _empty_commit(request.subject, "The review is done.", f"Closes-Thread: {key}")
            yield Finding("late-commit", cause, mend, severity=WARNING, key=key, commit=later[0])


def _empty_commit(subject: str, why: str, line: str) -> str:
    return shell.command("git", "commit", "--allow-empty", "-m", subject, "-m", why, "-m", line)
