"""What any command gives in place of its own result."""

from typing import Literal, NamedTuple

from handover.base.findings import Finding


class Refusal(NamedTuple):
    """Any command's --json, when a rule stops it with exit 1"""

    ok: Literal[False]
    findings: list[Finding]


class Problem(NamedTuple):
    message: str
    fix: str


class Failure(NamedTuple):
    """Any command's --json, with exit 2"""

    error: Problem
