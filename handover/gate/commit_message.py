"""The commit-msg gate. An ordinary commit runs nothing heavier than this module."""

from __future__ import annotations

import os

from handover.base.config import Config
from handover.base.errors import CannotJudge
from handover.base.findings import Finding, has_errors
from handover.base.text import OVER_LIMIT, SIZE_LIMIT
from handover.gate.staged import Staged
from handover.git import commit_text, next_commit
from handover.message.file import MessageFile
from handover.message.reading import Message
from handover.message.rules import judge_message, key_warnings, name_open_keys
from handover.snapshot.cache.for_hooks import KnownKeys
from handover.snapshot.squash import squashed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handover.git.next_commit import Answers

# A refusal lists the open keys afresh only where history is this short.
_SHORT_HISTORY = 500


class MessageGate:
    """`path` is the message's file. `in_hook` allows it to be mended, and the index to be judged."""

    def __init__(self, path: str, *, in_hook: bool, answers: Answers | None = None) -> None:
        self.path = path
        self.in_hook = in_hook
        self.remarks: list[str] = []
        self._staged = Staged(answers)
        self._git_dir = self._staged.git_dir

    def judge(self, fallback: Config | None = None) -> list[Finding]:
        """`fallback` serves while the configuration is on disk but not yet staged."""
        config = self._staged.config or fallback
        file = self._read()
        if not file.text.strip():
            return []
        merging = self._staged.is_merge
        findings, keys = [], []
        if config is not None:
            message = self._gathered(file)
            findings, keys = self._judge_message(message, config, merging), message.keys
        if self.in_hook and (merging or self._staged.touches_the_chain()):
            findings += self._staged.judge(keys)
            if not has_errors(findings):
                self._staged.record()
        elif self.in_hook and keys and not has_errors(findings):
            self._remember(keys)
        return findings

    def _read(self) -> MessageFile:
        """Only git's hook may be given a larger file: the diff below its scissors, which git drops."""
        with open(self.path, "rb") as opened:
            is_too_large = not self.in_hook and os.fstat(opened.fileno()).st_size > SIZE_LIMIT
            data = b"" if is_too_large else opened.read(SIZE_LIMIT + 1)
        raw = commit_text.decoded(data, self._staged.encoding, "surrogateescape")
        edited = os.environ.get("GIT_EDITOR") != ":"
        file = MessageFile(raw, comment=self._staged.comment, cleanup=self._staged.cleanup, edited=edited)
        if is_too_large or (len(data) > SIZE_LIMIT and not file.tail):
            raise CannotJudge(f"the commit message {OVER_LIMIT}", "move the bulk of it to a file")
        return file

    def _gathered(self, file: MessageFile) -> Message:
        listed = squashed(self._git_dir)
        gathered = Message(file.above_comments).with_threads_gathered(listed.keys, listed.closings())
        if gathered is not None:
            content = file.rewrite(gathered)
            if self.in_hook:
                from handover.system.disk import write_file

                write_file(self.path, commit_text.encoded(content, self._staged.encoding, "surrogateescape"))
                if not _only_names_what_it_closes(gathered, file.above_comments):
                    self.remarks.append("handover: the message now ends with one Thread: line for each key")
        return Message(file.text)

    def _judge_message(self, message: Message, config: Config, merging: bool) -> list[Finding]:
        findings = judge_message(message, config, shaped=not merging)
        if findings and self._needs_no_shape(message, config):
            findings = judge_message(message, config, shaped=False)
        findings = [finding for finding in findings if finding.rule != "unsquashed"]
        if findings and config.squash_merges:
            _excuse_if_squashed(findings, config)
        for finding in findings:
            if finding.rule == "missing-thread":
                name_open_keys(finding, self._open_keys(config))
        if message.keys and self.in_hook:
            known = KnownKeys(self._git_dir)
            findings += key_warnings(message, config, known.open + known.pending, known.closed)
        for finding in findings:
            finding.path = self.path
        return findings

    def _needs_no_shape(self, message: Message, config: Config) -> bool:
        name, email, merge = next_commit.author_and_last_merge(self._staged.encoding)
        amends_a_merge = merge is not None and Message(merge).subject == message.subject
        return amends_a_merge or config.exempts(name, email)

    def _open_keys(self, config: Config) -> list[str]:
        if next_commit.history_is_shorter_than(_SHORT_HISTORY, config.since):
            from handover.chain.ledger import Ledger
            from handover.snapshot.reader import Reader

            with Reader() as reader:
                reader.remember_keys(Ledger(reader.index(config, [])))
        known = KnownKeys(self._git_dir)
        return known.open + known.pending

    def _remember(self, keys: list[str]) -> None:
        known = KnownKeys(self._git_dir)
        if fresh := set(keys).difference(known.open, known.pending):
            known.replace(
                known.open, known.pending + sorted(fresh), [k for k in known.closed if k not in fresh]
            )


def _excuse_if_squashed(findings: list[Finding], config: Config) -> None:
    from handover.gate import squashing
    from handover.git.refs import CHECKED_OUT
    from handover.git.repository import Repository

    squashing.set_severities(findings, Repository(), config, CHECKED_OUT)


def _only_names_what_it_closes(gathered: str, typed: str) -> bool:
    """A `Closes-Thread:` needs no `Thread:` beside it, so adding that one mends no slip."""
    added = set(gathered.splitlines()).difference(typed.splitlines(), [""])
    return bool(added) and added <= {f"Thread: {key}" for key in Message(typed).closings()}
