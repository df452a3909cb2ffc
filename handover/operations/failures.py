"""What any command gives in place of its own result."""

from typing import Literal, NamedTuple

from handover.base.errors import CannotJudge, ReadOnly
from handover.base.findings import Finding
from handover.system import terminal


class Refusal(NamedTuple):
    """Any command's --json, when a rule stops it with exit 1"""

    ok: Literal[False]
    findings: list[Finding]


class Problem(NamedTuple):
    message: str
    mend: str


class Failure(NamedTuple):
    """Any command's --json, with exit 2"""

    error: Problem


def explained(failure: CannotJudge | OSError) -> CannotJudge:
    """With the mend that works under the agent that runs this command, and with no secret repeated."""
    from handover.base.secrets import without_certain

    error = failure if isinstance(failure, CannotJudge) else terminal.as_cannot_judge(failure)
    if isinstance(error, ReadOnly):
        from handover.agents.shared.sessions import running_agent

        if (agent := running_agent()) and (mend := agent.way_out_of_sandbox(error.folder)):
            return CannotJudge(error.message, mend)
    return CannotJudge(without_certain(error.message), without_certain(error.mend))
