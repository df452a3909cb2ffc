"""What the message rules would have made of the commits from before adoption."""

from collections import Counter
from typing import NamedTuple

from handover.base.findings import ERROR
from handover.git import walk
from handover.message.rules import judge_text
from handover.snapshot.reader import Reader

_COMMITS = 200
_MISSING_THREAD = "missing-thread"


class Trial(NamedTuple):
    commits: int
    misshapen: int
    lacking_only_a_thread: int
    # How many of the misshapen commits broke each rule. One commit may break several.
    broken_rules: list[tuple[str, int]]


def try_rules(reader: Reader) -> Trial | None:
    """None where there is no commit yet."""
    if not reader.parents:
        return None
    config = reader.config
    verdicts = []
    for commit in walk.messages(reader.repository, [f"--max-count={_COMMITS}", reader.parents[0]]):
        shaped = len(commit.parents) < 2 and not config.exempts(commit.author, commit.email)
        findings = judge_text(commit.message, config, shaped=shaped)
        verdicts.append({finding.rule for finding in findings if finding.severity == ERROR})
    shapes = [sorted(rules - {_MISSING_THREAD}) for rules in verdicts]
    return Trial(
        len(verdicts),
        sum(map(bool, shapes)),
        verdicts.count({_MISSING_THREAD}),
        Counter(rule for rules in shapes for rule in rules).most_common(),
    )
