"""What no command may take in: a secret, or a private note's words on their way to a commit."""

from collections.abc import Iterable

from handover.base.errors import Refused
from handover.base.findings import Finding, has_errors
from handover.gate import secrets
from handover.snapshot.reader import Reader


def screen(
    reader: Reader, given: Iterable[str | None], *, carried: Iterable[str] = (), is_private: bool = False
) -> list[Finding]:
    """Returns the warnings. `carried` is what the texts may repeat, since it is shared already."""
    texts = list(filter(None, given))
    findings = secrets.judge_texts(reader, texts)
    if not is_private:
        findings += private_text(reader, texts, carried)
    return unless_refused(findings)


def private_text(reader: Reader, texts: list[str], carried: Iterable[str]) -> list[Finding]:
    if not (texts and reader.config.memory) or reader.project.is_private:
        return []
    from handover.notes.leaks import repeated_notes

    return repeated_notes(reader, texts, carried)


def unless_refused(findings: list[Finding]) -> list[Finding]:
    if has_errors(findings):
        raise Refused(*findings)
    return findings
