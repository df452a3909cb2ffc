"""What a rule reports."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handover.base.results import CommitId, Key, Severity

ERROR = "error"
WARNING = "warning"
OFF = "off"


class Finding:
    """One fault. Not a dataclass: that import would double the commit hook's time."""

    rule: str
    severity: Severity
    message: str
    mend: str
    key: Key | None
    path: str | None
    line: int | None
    commit: CommitId | None

    def __init__(
        self,
        rule: str,
        message: str,
        mend: str,
        *,
        severity: str = ERROR,
        key: str | None = None,
        path: str | None = None,
        line: int | None = None,
        commit: str | None = None,
        labelled_mends: tuple[tuple[str, str], ...] = (),
        identity: object = None,
    ) -> None:
        self.rule = rule
        self.message = message
        self.mend = mend
        self.severity = severity
        self.key = key
        self.path = path
        self.line = line
        self.commit = commit
        # Labelled mends that a terminal shows in place of `mend`.
        self.labelled_mends = labelled_mends
        # Equal for the same fault at two revisions, so that an inherited one can be told.
        self.identity = (rule, key, identity)
        # Whether nobody can act on it, so that a CI job needn't print it as a warning.
        self.is_moot = False

    @property
    def place(self) -> str:
        if self.path and self.line:
            return f"{self.path}:{self.line}"
        return self.path or (self.commit or "")[:7]

    @property
    def mend_lines(self) -> list[str]:
        """As people are shown them, one a line."""
        width = max((len(name) for name, _ in self.labelled_mends), default=0) + 2
        return [f"{name}:".ljust(width) + command for name, command in self.labelled_mends] or [self.mend]


def has_errors(findings: list[Finding]) -> bool:
    return any(finding.severity == ERROR for finding in findings)
