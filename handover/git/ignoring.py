"""Which of git's ignore rules hides a path, and the lines that would undo it."""

import os
import re
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from handover.base import shell
from handover.git import files, process
from handover.git.repository import Repository
from handover.system import portable


class Rule(NamedTuple):
    file: str
    line: str


def rule_against(repository: Repository, path: str) -> Rule | None:
    """The path need not exist, and may be tracked."""
    words = ("--no-literal-pathspecs", "check-ignore", "--no-index", "--verbose", "-z", "--stdin")
    try:
        answer = process.run(repository, *words, feed=portable.encoded(f"./{path}\0"))
    except process.GitFailed as error:
        if error.code != 1:
            raise
        return None
    file, line, pattern = portable.decoded(answer).split("\0")[:3]
    return None if pattern.startswith("!") else Rule(file, line)


def hides(repository: Repository, path: str) -> Rule | None:
    """The rule that ignores a path, unless git tracks it."""
    rule = rule_against(repository, path)
    return None if rule is None or files.is_tracked(repository, path) else rule


def how_to_unignore(repository: Repository, folder: str, rule: Rule) -> str:
    file, lines = _exception_for(repository, folder, rule)
    return shell.command("printf", r"\n%s", *lines, "") + " >> " + shell.command(Path(repository.top, file))


def _exception_for(repository: Repository, folder: str, rule: Rule) -> tuple[str, list[str]]:
    """A `.gitignore`, and the last lines that let git see the folder's Markdown and nothing more."""
    is_nested = PurePosixPath(rule.file).name == ".gitignore" and not os.path.isabs(rule.file)
    file = PurePosixPath(rule.file if is_nested else ".gitignore")
    lines, prefix, path = [], "", file.parent
    for part in PurePosixPath(folder).parts[len(path.parts) :]:
        prefix, path = prefix + "/" + re.sub(r"[][*?\\]", r"\\\g<0>", part), path / part
        # Git never looks inside an ignored folder.
        if rule_against(repository, str(path)):
            lines += [f"!{prefix}/", f"{prefix}/*"]
    return str(file), [*lines, f"!{prefix}/**/", f"!{prefix}/**/*.md"]
