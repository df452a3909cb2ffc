"""The page that a forge shows for a job: the verdict, each finding with its mend, and the threads."""

import os

from handover.base import markdown
from handover.base.findings import Finding
from handover.operations.check import Check
from handover.stories.comparison import as_markdown
from handover.system import terminal

_CUT = b"\n\nThe rest is over the forge's limit for a summary. The job's log has every finding.\n"


def append(path: str, limit: int, result: Check) -> None:
    """A failure is only reported, since the verdict must not depend on it."""
    page = _page(result).encode()
    try:
        with open(path, "ab") as file:
            room = limit - os.fstat(file.fileno()).st_size
            if len(page) <= room:
                file.write(page)
            elif len(_CUT) <= room:
                # Only at a line's end, or a user's text would spill out of its code span.
                file.write(page[: room - len(_CUT)].rpartition(b"\n")[0] + _CUT)
    except OSError as error:
        terminal.tell(f"the job's summary was not written: {terminal.as_cannot_judge(error).message}")


def _page(result: Check) -> str:
    parts = [f"## handover: {'ok' if result.ok else 'refused'}"]
    if result.findings:
        parts += ["### Findings", *map(_finding, result.findings)]
    if result.comparison is not None:
        parts.append(as_markdown(result.comparison))
    return "\n" + "\n\n".join(parts) + "\n"


def _finding(finding: Finding) -> str:
    place = f" in {markdown.inline(finding.place)}" if finding.place else ""
    cause = f"**{finding.severity}** `{finding.rule}`{place}: {markdown.inline(finding.message)}"
    return cause + "\n\n" + markdown.block("\n".join(finding.mend_lines))
