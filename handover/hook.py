"""`handover-hook NAME [ARGS]`: what git's hooks call. It imports only what the hook at hand needs."""

import gc
import os
import sys

from handover import __version__
from handover.base.errors import CannotJudge
from handover.base.findings import Finding, has_errors
from handover.system import portable

# As in the agents' package, whose import of `typing` every commit would pay for.
AGENT_HOOKS = ("session-start", "turn-start", "file-touched", "turn-end", "session-end")


def main() -> None:
    gc.disable()
    portable.set_up_output()
    code = run(sys.argv[1:])
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()
    # Python's own way out, which frees every object, would add a tenth to each commit's cost.
    os._exit(code)


def run(arguments: list[str]) -> int:
    name = arguments[0] if arguments else ""
    usage = f"handover-hook {'|'.join([*HOOKS, *AGENT_HOOKS])} [ARGS]"
    if name in AGENT_HOOKS:
        return _for_an_agent(name, " ".join(arguments[1:]))
    if name in ("-h", "--help"):
        print(f"Usage: {usage}\n\nRuns a gate. `handover install` writes the hooks that call it.")
        print(f"\nhandover {__version__}")
        return 0
    try:
        if name not in HOOKS:
            raise CannotJudge(f"`{name}` is not a hook", usage)
        return HOOKS[name](arguments[1:])
    except KeyboardInterrupt:
        return 130
    except (CannotJudge, OSError) as error:
        from handover.system import terminal

        terminal.show_error(error if isinstance(error, CannotJudge) else terminal.as_cannot_judge(error))
        return 2


def _for_an_agent(hook: str, options: str) -> int:
    from handover.session.event import read_event
    from handover.session.projects import projects_around

    event = read_event()
    if "--user" in options and not projects_around(event, thoroughly=hook == "session-start"):
        return 0
    if hook == "file-touched":
        from handover.recall.index import may_have_news

        if not any(may_have_news(event, top) for top in projects_around(event)):
            print("{}")
            return 0
    from handover.session import hooks

    return hooks.run(hook, options, event)


def _pre_commit(_: list[str]) -> int:
    from handover.gate.staged import Staged

    staged = Staged()
    findings = staged.judge([]) if staged.touches_the_chain() else []
    # Warnings are left to commit-msg, which judges the same index next.
    return _report(findings if has_errors(findings) else [])


def _commit_msg(arguments: list[str]) -> int:
    from handover.git import next_commit

    if not arguments:
        mend = "give it the hook's $1, or remove `files:` at the top of .pre-commit-config.yaml"
        raise CannotJudge("commit-msg was not given the message's file", mend)
    answers = next_commit.start_asking()
    from handover.gate.commit_message import MessageGate

    gate = MessageGate(arguments[0], in_hook=True, answers=answers)
    findings = gate.judge()
    for remark in gate.remarks:
        print(remark, file=sys.stderr)
    code = _report(findings)
    if any(finding.path == gate.path and finding.severity == "error" for finding in findings):
        from handover.base import shell
        from handover.system import terminal

        saved = shell.command("--edit", "--file", os.path.abspath(arguments[0]))
        terminal.tell(f"Your message is kept. To use it again, commit with: {saved}")
    return code


def _pre_push(arguments: list[str]) -> int:
    from handover.gate import push
    from handover.system.progress import progress

    is_frameworks = not arguments and os.environ.get("PRE_COMMIT")
    lines = [] if is_frameworks else _input_lines()
    with progress("judging the push"):
        _tell_the_logbook(lines)
        if is_frameworks:
            return _report_branches(push.judge_framework_push())
        return _report_branches(push.judge_pre_push(arguments[0] if arguments else "origin", lines))


def _tell_the_logbook(lines: list[str]) -> None:
    """Which branches are pushed. It also mentions the changes that the push leaves out."""
    from contextlib import suppress

    from handover.base.text import count
    from handover.git import refs
    from handover.git.repository import Repository
    from handover.logbook.book import Logbook
    from handover.logbook.fetching import note_pushed
    from handover.snapshot.project import ordinary
    from handover.system import terminal

    with suppress(CannotJudge, OSError):  # no rule reads it, so it can't stop a push
        repository = Repository()
        book, words = Logbook(ordinary(repository)), " ".join(lines).split()
        names = {word.removeprefix("refs/heads/") for word in words}
        if "HEAD" in words:
            names.add(repository.branch or "")
        renames = refs.renames(repository) if book.live.branches() - names else {}
        note_pushed(book, names, lambda old: old if old in names else renames.get(old, old))
        if keys := book.untaken_keys():
            changes = count(len(keys), "unwritten change")
            terminal.tell(f"handover: this push leaves out {changes}. To share them: handover new --commit")


def _record(name: str, arguments: list[str]) -> int:
    """For a hook manager. Our own hooks have the script in them, and start no Python."""
    from handover.git.hooks import run_script
    from handover.install import source

    run_script(f"name={name}\n{source.filled('hooks/record.sh', {})}", arguments)
    return 0


def _pre_receive(_: list[str]) -> int:
    from handover.gate import push

    return _report_branches(push.judge_pre_receive(_input_lines()))


def _input_lines() -> list[str]:
    return [portable.decoded(line) for line in sys.stdin.buffer.read().splitlines() if line]


def _report_branches(branches: dict[str, list[Finding]]) -> int:
    from handover.system import terminal

    for branch, findings in branches.items():
        if findings:
            terminal.tell(f"handover: on {branch}:")
            _report(findings)
    return int(any(map(has_errors, branches.values())))


def _report(findings: list[Finding]) -> int:
    if findings:
        from handover.system import terminal

        terminal.show_findings(findings, to=sys.stderr)
    return int(has_errors(findings))


HOOKS = {
    "pre-commit": _pre_commit,
    "commit-msg": _commit_msg,
    "post-commit": lambda arguments: _record("post-commit", arguments),
    "post-rewrite": lambda arguments: _record("post-rewrite", arguments),
    "pre-push": _pre_push,
    "pre-receive": _pre_receive,
}
