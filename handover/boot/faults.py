"""The boot load's faults."""

from handover.base.findings import Finding
from handover.base.text import count, one_line
from handover.boot.section import Section, record, section


def faults_section(findings: list[Finding], most: int) -> Section:
    lines = [f"{f.severity}[{f.rule}]: {one_line(f.message, 200)}. Mend: {_mend(f)}" for f in findings[:most]]
    shown = section("Faults", record(*lines))
    if len(lines) == len(findings):
        return shown
    more = count(len(findings) - len(lines), "fault")
    return Section(shown.text, (f"{more} (`handover check`)",), lacks=more)


def _mend(finding: Finding) -> str:
    """Part of a command is worse than none."""
    return finding.mend if len(finding.mend) <= 400 and "\n" not in finding.mend else "see `handover check`"
