"""What a rule reports, and the error for when nothing can be judged."""

ERROR = "error"
WARNING = "warning"
OFF = "off"

SIZE_LIMIT = 4 * 1024 * 1024
OVER_LIMIT = "is over the limit of 4 MiB"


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


class CannotJudge(Exception):
    """Exit 2: usage, no repository, bad configuration or missing history."""

    def __init__(self, message: str, fix: str) -> None:
        super().__init__(message)
        self.message = message
        self.fix = fix


class Refused(Exception):
    """Exit 1: a rule stands in the way of a command that writes."""

    def __init__(self, *findings: Finding) -> None:
        super().__init__(findings[0].message)
        self.findings = list(findings)


class Malformed(Exception):
    """Text that cannot be read. The caller knows which file it came from."""

    def __init__(self, line: int, cause: str, fix: str) -> None:
        super().__init__(cause)
        self.line = line
        self.cause = cause
        self.fix = fix

    def in_file(self, path: str) -> CannotJudge:
        return CannotJudge(f"{path}:{self.line}: {self.cause}", self.fix)


def decode(data: bytes) -> str:
    """A user's file as text, with plain newlines."""
    if len(data) > SIZE_LIMIT:
        raise Malformed(1, f"the file {OVER_LIMIT}", "move the bulk of it to another file")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Malformed(line, "the file is not UTF-8", "save it as UTF-8") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise Malformed(line, "the file holds a NUL byte, so it is not UTF-8 text", "save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")
