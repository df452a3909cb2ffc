"""What both commit hooks first ask of git: is there a configuration, and does the commit touch the chain?"""

import os

from handover.base.config import CONFIG_FILE, Config
from handover.base.errors import CannotJudge, Malformed
from handover.base.findings import Finding
from handover.git.quick import ask
from handover.snapshot.cache.hints import config_from


class Staged:
    """`more` are further questions for git, asked alongside; `answers` holds what it said to them."""

    def __init__(self, *more: tuple[str, ...]) -> None:
        git_dir, config, self._paths, *self.answers = ask(
            ("rev-parse", "--absolute-git-dir"),
            ("cat-file", "blob", f":{CONFIG_FILE}"),
            ("diff-index", "--cached", "--name-only", "-z", "--no-renames", "HEAD", "--"),
            *more,
        )
        if git_dir is None:
            raise CannotJudge("this is not a git repository", "run it inside one")
        self.git_dir = os.fsdecode(git_dir).rstrip("\n")
        try:
            self.config: Config | None = None if config is None else config_from(config, self.git_dir)
        except Malformed as fault:
            raise fault.in_file(CONFIG_FILE) from None

    def touches_the_chain(self) -> bool:
        if self._paths is None:  # the first commit
            return self.config is not None
        paths = os.fsdecode(self._paths).split("\0")
        config = self.config
        return CONFIG_FILE in paths or bool(
            config and any(config.is_handover(p) or config.is_in_memory(p) for p in paths)
        )

    def judge(self, keys: list[str]) -> list[Finding]:
        from handover.gate.index import judge_index
        from handover.snapshot.reader import Reader

        with Reader() as reader:
            return judge_index(reader, keys)
