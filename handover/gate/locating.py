"""A finding about a private project's records is read in another repository: the one that the user is in."""

import os
import re

from handover.base import shell
from handover.base.findings import Finding
from handover.git.repository import Repository


def located(repository: Repository, findings: list[Finding]) -> list[Finding]:
    """Changes each, so that its path can be opened and its mend pasted from there."""
    if not repository.is_elsewhere:
        return findings
    git = shell.command("git", "-C", repository.top)

    def moved(mend: str) -> str:
        if mend.startswith("handover "):  # which finds the records by itself, and may quote the user's text
            return mend
        return re.sub(r"(^|&& |\(|: )git (?!-C )", lambda found: f"{found[1]}{git} ", mend)

    for finding in findings:
        if finding.path and not os.path.isabs(finding.path):
            finding.path = repository.shown(finding.path)
        finding.mend = moved(finding.mend)
        finding.labelled_mends = tuple((label, moved(mend)) for label, mend in finding.labelled_mends)
    return findings
