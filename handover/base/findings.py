"""What a rule reports."""

ERROR = "error"
WARNING = "warning"
OFF = "off"


class Finding:
    """One fault. Not a dataclass: that import would double the commit hook's time."""

    def __init__(
        self,
        rule: str,
        message: str,
        fix: str,
        *,
        severity: str = ERROR,
        key: str | None = None,
        path: str | None = None,
        line: int | None = None,
        commit: str | None = None,
        choices: tuple[tuple[str, str], ...] = (),
        identity: object = None,
    ) -> None:
        self.rule = rule
        self.message = message
        self.fix = fix
        self.severity = severity
        self.key = key
        self.path = path
        self.line = line
        self.commit = commit
        # Labelled mends that a terminal shows in place of `fix`.
        self.choices = choices
        # Equal for the same fault at two revisions, so that an inherited one can be told.
        self.identity = (rule, key, identity)

    def as_json(self) -> dict[str, object]:
        names = ("rule", "severity", "message", "fix", "key", "path", "line", "commit")
        return {name: getattr(self, name) for name in names if getattr(self, name) is not None}


def has_errors(findings: list[Finding]) -> bool:
    return any(finding.severity == ERROR for finding in findings)
