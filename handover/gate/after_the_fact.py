"""Commits that no hook may have seen, judged as the hooks would have, with mends that need no editor."""

from handover.base.config import Config
from handover.base.findings import ERROR, Finding
from handover.base.keys import NONE, slug
from handover.base.shell import chained, command
from handover.chain.commit import Commit
from handover.chain.ledger import Ledger
from handover.chain.state import SnapshotKind
from handover.gate import squashing, verdict
from handover.gate.ranges import judge_messages
from handover.git import refs, walk
from handover.message.reading import Message
from handover.message.rules import judge_message
from handover.snapshot.reader import Reader


def judge_made(reader: Reader, commits: list[Commit]) -> list[Finding]:
    """The errors that these ancestors of HEAD brought in. Parents come first."""
    tip, shas = reader.parents[0], {commit.sha for commit in commits}
    before = [parent for commit in commits for parent in commit.parents if parent not in shas]
    config = reader.config_at(tip)
    if config is None:
        return verdict.judge_without_config(reader, SnapshotKind.REVISION, before)
    ledger = Ledger(reader.revision(tip, config))
    findings = []
    if not squashing.will_be_squashed(reader.repository, config, refs.CHECKED_OUT):
        judged = judge_messages(reader, commits, tip, ledger)
        findings = [
            finding for finding in judged if finding.severity == ERROR and finding.rule != "unsquashed"
        ]
    if findings:
        faulty = {finding.commit for finding in findings}
        local = walk.unpushed(reader.repository, [tip, *(f"^{sha}" for sha in commits[0].parents)])
        mend = _rewording(
            [commit for commit in commits if commit.sha in faulty and commit.sha in local], tip, config
        )
        for finding in findings:
            finding.mend = (
                mend if finding.commit in local else "it is pushed, so don't rewrite it; tell the user"
            )
            finding.labelled_mends = ()
    return findings + [
        f for f in verdict.judge(reader, ledger, earlier=lambda: before) if f.severity == ERROR
    ]


def _rewording(commits: list[Commit], tip: str, config: Config) -> str:
    """One command for them all, since rewording one changes the ids of those above it."""
    commit = ("git", "commit", "--allow-empty", "--only")
    if [one.sha for one in commits] == [tip]:
        return command(*commit, "--amend", *_passing_message(commits[0], config))
    amends = [command(*commit, "-m", f"amend! {one.sha}", *_passing_message(one, config)) for one in commits]
    base = [parent[:12] for one in commits[:1] for parent in one.parents[:1]] or ["--root"]
    rebase = ("git", "rebase", "-i", "--autosquash", "--autostash", "--rebase-merges", *base)
    return chained(*amends, command("GIT_SEQUENCE_EDITOR=:", *rebase))


def _passing_message(commit: Commit, config: Config) -> list[str]:
    """Its own words as far as they pass, as arguments for `git commit`."""
    message = Message(commit.message)
    subject = message.subject
    broken = {finding.rule for finding in judge_message(Message(subject), config, shaped=True)}
    if broken & {"subject-shape", "unknown-lane"} and not config.subject_pattern:
        subject = f"{config.lanes[0] if config.lanes else 'work'}: {subject or 'say what it does'}"
    bad = dict(message.bad_values)
    body = [
        line for n, line in enumerate(message.lines) if n and n not in bad and n not in message.thread_lines
    ]
    why = "\n".join(body).strip()
    why = why if Message(f"{subject}\n\n{why}").has_body() else f"Say why here.\n\n{why}".strip()
    keys = dict.fromkeys([*message.keys, *filter(None, map(slug, bad.values()))])
    trailers = [f"Thread: {key}" for key in keys or [NONE]] + [
        f"Closes-Thread: {key}" for key in message.closings()
    ]
    paragraphs = [subject[: config.subject_max].rstrip(), why, *trailers]
    return [word for paragraph in paragraphs for word in ("-m", paragraph)]
