"""Findings as GitHub's workflow commands."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from handover.base.findings import Finding
from handover.terminal import say


def annotate(finding: Finding) -> None:
    properties = {"file": finding.path, "line": finding.line, "title": finding.rule}
    listed = ",".join(
        f"{name}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
        if value
    )
    commit = f"{finding.commit[:7]}: " if finding.commit and not finding.path else ""
    text = f"{commit}{finding.message}\nhint: {finding.fix}"
    say(f"::{finding.severity} {listed}::{_escaped(text)}")


@contextmanager
def commands_off() -> Iterator[None]:
    """So that the runner takes no line of a user's text for a command."""
    token = os.urandom(8).hex()
    say(f"::stop-commands::{token}")
    yield
    say(f"::{token}::")


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
