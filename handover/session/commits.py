"""Telling an agent of the faults in its commits. Its shell, or `--no-verify`, may skip git's hooks."""

from handover.base.findings import Finding
from handover.base.text import one_line, safe
from handover.gate.after_the_fact import judge_made
from handover.git import refs
from handover.session.state import State
from handover.snapshot.reader import Reader

_MOST_SHOWN = 10


def untold_faults(reader: Reader, state: State) -> list[Finding]:
    """Those in the commits that this session made, and that HEAD holds."""
    start, tips = state.get("first_head"), reader.parents[:1]
    if not tips or tips == [start] or reader.project.is_private:
        return []
    made = refs.made_here(reader.repository, state["started"])
    made = set(state.get("commits", ())) if made is None else made
    if not made:
        return []
    known = start and reader.objects.commit(start)
    arrived = reader.history.read([*tips, *([f"^{known}"] if known else [])], reader.config)
    own = [commit for commit in arrived if commit.sha in made]
    found = judge_made(reader, own) if own else []
    return [finding for finding in found if name_of(finding) not in state.get("told", ())]


def name_of(finding: Finding) -> str:
    return f"{finding.rule} {finding.key or finding.commit or finding.path}"


def complaint(findings: list[Finding]) -> str:
    lines = [
        "handover: commits made in this session break this repository's rules, and a push would be refused."
    ]
    shown = findings[:_MOST_SHOWN]
    lines += [f"- {f.place}: error[{f.rule}]: {one_line(f.message, 400)}" for f in shown]
    if len(shown) < len(findings):
        lines.append(f"- and {len(findings) - len(shown)} more, which `handover check HEAD` lists")
    lines.append("To mend them, with the right words and thread in place of any stand-ins:")
    lines += dict.fromkeys(finding.mend for finding in shown)
    return safe("\n".join(lines))
