"""`handover-hook NAME [ARGS]`: what git's hooks call. It imports only what the hook at hand needs."""

import os
import sys

from handover.core.findings import CannotJudge, Finding, has_errors


def main() -> None:
    sys.exit(run(sys.argv[1:]))


def run(arguments: list[str]) -> int:
    name = arguments[0] if arguments else ""
    usage = f"handover-hook {'|'.join(HOOKS)} [ARGS]"
    if name in ("-h", "--help"):
        print(f"Usage: {usage}\n\nRuns a gate. `handover install` writes the hooks that call it.")
        return 0
    try:
        if name not in HOOKS:
            raise CannotJudge(f"`{name}` is not a hook", usage)
        return HOOKS[name](arguments[1:])
    except KeyboardInterrupt:
        return 130
    except (CannotJudge, OSError) as error:
        from handover import terminal

        terminal.show_error(error if isinstance(error, CannotJudge) else terminal.as_cannot_judge(error))
        return 2


def _pre_commit(_: list[str]) -> int:
    from handover.gate.staged import Staged

    staged = Staged()
    findings = staged.judge([]) if staged.touches_the_chain() else []
    # Warnings are left to commit-msg, which judges the same index next.
    return _report(findings if has_errors(findings) else [])


def _commit_msg(arguments: list[str]) -> int:
    from handover.gate.commit_message import MessageGate

    if not arguments:
        raise CannotJudge("commit-msg needs the message's file", "handover-hook commit-msg FILE")
    gate = MessageGate(arguments[0], in_hook=True)
    findings = gate.judge()
    for remark in gate.remarks:
        print(remark, file=sys.stderr)
    code = _report(findings)
    if code:
        from shlex import quote

        from handover import terminal

        saved = quote(os.path.abspath(arguments[0]))
        terminal.note(f"Your message is kept. To use it again, commit with: --edit --file {saved}")
    return code


def _report(findings: list[Finding]) -> int:
    if findings:
        from handover import terminal

        terminal.show_findings(findings, to=sys.stderr)
    return int(has_errors(findings))


HOOKS = {"pre-commit": _pre_commit, "commit-msg": _commit_msg}
