"""What both commit hooks first ask of git: is there a configuration, and does the commit touch the chain?"""

from __future__ import annotations

from handover.base.config import CONFIG_FILE, Config
from handover.base.errors import Malformed
from handover.base.findings import Finding
from handover.git.next_commit import NextCommit
from handover.snapshot.cache.for_hooks import config_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handover.git.next_commit import Answers


class Staged(NextCommit):
    def __init__(self, answers: Answers | None = None) -> None:
        super().__init__(answers)
        try:
            self.config: Config | None = (
                None if self.config_bytes is None else config_from(self.config_bytes, self.git_dir)
            )
        except Malformed as fault:
            raise fault.in_file(CONFIG_FILE) from None

    def touches_the_chain(self) -> bool:
        if self.paths is None:
            return self.config is not None
        paths, config = self.paths, self.config
        return CONFIG_FILE in paths or bool(
            config and any(config.is_handover(p) or config.is_in_memory(p) for p in paths)
        )

    def record(self) -> None:
        """What was written by hand must outlive its branch too."""
        from handover.logbook.staged import record_staged
        from handover.snapshot.reader import Reader

        if self.config and self.paths and any(map(self.config.is_handover, self.paths)):
            with Reader() as reader:
                record_staged(reader, self.config, self.paths)

    def judge(self, keys: list[str]) -> list[Finding]:
        from handover.gate.index import judge_index
        from handover.snapshot.reader import Reader
        from handover.system.progress import progress

        with progress("judging the commit"), Reader() as reader:
            return judge_index(reader, keys)
