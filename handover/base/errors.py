"""The three ways in which a command can fail."""

from handover.base.findings import Finding


class CannotJudge(Exception):
    """Exit 2: usage, no repository, bad configuration or missing history."""

    def __init__(self, message: str, mend: str) -> None:
        super().__init__(message)
        self.message = message
        self.mend = mend

    @property
    def fix(self) -> str:
        """The mend, under its name in the Python API."""
        return self.mend


class NoRepository(CannotJudge):
    pass


class ReadOnly(CannotJudge):
    """A folder can't be written. Under an agent, that is probably its sandbox."""

    def __init__(self, message: str, folder: str) -> None:
        super().__init__(message, f"run it again where {folder} can be written")
        self.folder = folder


class Refused(Exception):
    """Exit 1: a rule stands in the way of a command that writes."""

    def __init__(self, *findings: Finding) -> None:
        super().__init__(findings[0].message)
        self.findings = list(findings)


class Malformed(Exception):
    """Text that cannot be read. The caller knows which file it came from."""

    def __init__(self, line: int, cause: str, mend: str) -> None:
        super().__init__(cause)
        self.line = line
        self.cause = cause
        self.mend = mend

    def in_file(self, path: str) -> CannotJudge:
        return CannotJudge(f"{path}:{self.line}: {self.cause}", self.mend)
