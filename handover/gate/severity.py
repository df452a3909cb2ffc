"""The one place that lowers an error to a warning. The gates only say which facts hold."""

from collections.abc import Callable, Collection, Mapping
from enum import Enum, auto

from handover.base.config import Config
from handover.base.findings import ERROR, WARNING, Finding
from handover.chain.rules import CHAIN_RULES
from handover.message.rules import DEFAULT_SEVERITY as MESSAGE_RULES

# The next handover mends these, and until then no key is unknown.
HEALED_RULES = ("two-heads", "dropped-thread", "unlisted-thread", "erased-thread", "reused-key")


class Fact(Enum):
    # A parent, or a request's base, had the same fault.
    INHERITED = auto()
    # HEAD itself brought the entry in, and a hook can't tell an amend from a new commit.
    MAY_BE_AMENDED = auto()
    MADE_BY_A_REVERT = auto()
    # These three are about what the default branch holds, or is about to.
    LANDED_BY_A_BUTTON = auto()
    LANDED_WITHOUT_A_DROP = auto()
    LANDED_THROUGH_A_REQUEST = auto()
    # Only a forced push could reword it.
    ON_THE_SERVER = auto()
    WILL_BE_SQUASHED = auto()
    IN_A_DESCRIPTION = auto()
    # No mend takes it back.
    PUBLISHED = auto()
    # The forge would show the failure on the default branch's tip.
    SHOWN_ON_THE_TIP = auto()


# For each fact, the rules that it lowers, and the setting without which it doesn't.
EXCUSES: dict[Fact, tuple[Collection[str], str | None]] = {
    Fact.INHERITED: (CHAIN_RULES, None),
    Fact.MAY_BE_AMENDED: (["erased-thread"], None),
    Fact.MADE_BY_A_REVERT: (["deleted-note", "rewritten-log"], None),
    Fact.LANDED_BY_A_BUTTON: (HEALED_RULES, None),
    Fact.LANDED_WITHOUT_A_DROP: (HEALED_RULES, "pull_requests"),
    Fact.LANDED_THROUGH_A_REQUEST: (MESSAGE_RULES, None),
    Fact.ON_THE_SERVER: (MESSAGE_RULES, "pull_requests"),
    Fact.WILL_BE_SQUASHED: (MESSAGE_RULES, "squash_merges"),
    Fact.IN_A_DESCRIPTION: (MESSAGE_RULES, None),
    Fact.PUBLISHED: (["likely-secret"], None),
    Fact.SHOWN_ON_THE_TIP: (["lost-line"], None),
}

# A function is called only where its answer matters, since some read history.
Holds = bool | Callable[[Finding], bool]


def decide(findings: list[Finding], config: Config, facts: Mapping[Fact, Holds]) -> list[Finding]:
    """Returns the same findings."""
    for fact, holds in facts.items():
        rules, setting = EXCUSES[fact]
        if setting is None or getattr(config, setting):
            for finding in findings:
                if finding.severity == ERROR and finding.rule in rules:
                    finding.severity = WARNING if (holds(finding) if callable(holds) else holds) else ERROR
    return findings
