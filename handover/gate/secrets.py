"""`likely-secret`: a key or a token in a command's text, or in the handovers and notes that a commit adds."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from handover.base.config import Config
from handover.base.findings import ERROR, OFF, WARNING, Finding
from handover.base.secrets import MASK, masked, secrets_in
from handover.base.text import one_line
from handover.chain.commit import Commit
from handover.gate import severity
from handover.gate.severity import Fact
from handover.git import searching, walk
from handover.snapshot.reader import Reader

RULE = "likely-secret"

_IF_HARMLESS = ("if it is no secret", f"put `{RULE}: warning` under `rules` in .handover.yaml")
_REVOKE = "revoke it, since history keeps it"


# A path and its blob.
File = tuple[str, str]


class SecretLine(NamedTuple):
    """A secret, with the masked line that has it."""

    # Its longest line, which stays whole when a text is indented or quoted.
    needle: str
    is_certain: bool
    line: int
    shown: str


def found_in(text: str) -> Iterator[SecretLine]:
    line, counted = 1, 0
    for start, end, is_certain in secrets_in(text):
        line, counted = line + text.count("\n", counted, start), start
        before = text[max(text.rfind("\n", max(start - 200, 0), start) + 1, start - 200) : start]
        shown = one_line(masked(before)[-40:] + MASK)
        yield SecretLine(max(text[start:end].split() or [""], key=len), is_certain, line, shown)


def level_of(found: SecretLine, config: Config) -> str:
    level = config.rules.get(RULE, ERROR)
    return level if found.is_certain or level == OFF else WARNING


def judge_texts(reader: Reader, texts: Iterable[str], path: str | None = None) -> list[Finding]:
    """For what a command is given. `path` is the file that the one text came from, if it did."""
    found = [(one, path) for text in texts for one in found_in(text)]
    mend = "take it out, and say where it is kept instead"
    return _findings(reader, reader.config, found, _local_tips(reader) if found else [], mend)


def judge_staged(reader: Reader, config: Config, only: list[str] | None) -> list[Finding]:
    blobs = searching.staged_blobs(reader.repository, reader.parents[:1], only or config.folders)
    files = _judged_among(config, blobs.items())
    found = _placed(files, _by_blob(reader, files))
    mend = "edit it out of that line, and stage the file again"
    return _findings(reader, config, found, _local_tips(reader) if found else [], mend)


def judge_commits(
    reader: Reader, config: Config, commits: list[Commit], *, are_public: bool
) -> list[Finding]:
    """`commits` come parents first. Once they are public, no mend takes a secret back."""
    findings: list[Finding] = []
    seen: set[str] = set()
    changing = (commit for commit in commits if commit.changed_handovers or commit.note_changes)
    added = {commit: _judged_among(config, _files_of(commit)) for commit in changing}
    by_blob = _by_blob(reader, [file for files in added.values() for file in files])
    for commit, files in added.items():
        if not (found := [pair for pair in _placed(files, by_blob) if pair[0].needle not in seen]):
            continue
        seen.update(one.needle for one, _ in found)
        start = commit.parents[0][:12] if commit.parents else "--root"
        mend = f"git rebase -i {start}  # and edit it out of that commit"
        for one in _findings(reader, config, found, commit.parents, _REVOKE if are_public else mend):
            one.commit = commit.sha
            findings.append(one)
    return severity.decide(findings, config, {Fact.PUBLISHED: are_public})


def _local_tips(reader: Reader) -> list[str]:
    """A squash or a cherry-pick brings what another branch has committed."""
    return [*reader.parents, *walk.ids(reader.repository, ["--no-walk", "--branches", "--remotes"])]


def _files_of(commit: Commit) -> Iterator[File]:
    yield from commit.changed_handovers
    if commit.note_changes:
        folder, written, *_ = commit.note_changes
        yield from ((f"{folder}/{path}", blob) for path, blob in written.items() if blob)


def _judged_among(config: Config, files: Iterable[File]) -> list[File]:
    return [
        (path, blob)
        for path, blob in files
        if config.is_handover(path) or (config.is_in_memory(path) and path.endswith(".md"))
    ]


def _by_blob(reader: Reader, files: list[File]) -> dict[str, list[SecretLine]]:
    contents = reader.store.contents(blob for _, blob in files)
    return {blob: list(found_in(data.decode(errors="replace"))) for blob, data in contents}


def _placed(files: list[File], by_blob: dict[str, list[SecretLine]]) -> list[tuple[SecretLine, str | None]]:
    return [(one, path) for path, blob in files for one in by_blob.get(blob, ())]


def _findings(
    reader: Reader, config: Config, found: list[tuple[SecretLine, str | None]], tips: list[str], mend: str
) -> list[Finding]:
    """One for each secret. One that `tips` have committed is a warning or, if it is loose, nothing."""
    findings = []
    for one, path in {pair[0].needle: pair for pair in reversed(found)}.values():
        if (level := level_of(one, config)) == OFF:
            continue
        is_old = searching.is_in_files(reader.repository, tips[:1], config.folders, one.needle) or (
            one.is_certain and searching.is_in_history(reader.repository, tips, config.folders, one.needle)
        )
        if is_old and not one.is_certain:
            continue
        cause = f"this {'looks like' if one.is_certain else 'may be'} a secret: {one.shown}"
        new = Finding(RULE, cause, mend, severity=level, path=path, line=one.line if path else None)
        if is_old:
            new.mend, new.message = _REVOKE, f"{cause}. It is committed already"
        elif level == ERROR:
            new.labelled_mends = (("to mend", mend), _IF_HARMLESS)
        findings += severity.decide([new], config, {Fact.PUBLISHED: is_old})
    return findings[::-1]
