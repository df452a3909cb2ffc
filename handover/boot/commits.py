"""The commits that came after the last committed handover."""

from handover.base.text import count, one_line
from handover.boot.section import Section, record, section, start_of
from handover.chain.commit import UNCOMMITTED
from handover.git import walk
from handover.logbook.upcoming import Upcoming
from handover.message.reading import Message
from handover.snapshot.reader import Reader


class Commits:
    def __init__(self, reader: Reader, upcoming: Upcoming) -> None:
        ledger, commits = upcoming.written, upcoming.commits_to_record
        bits, after = ledger.ancestry.bit, ledger.ancestry.after
        handed_over = sum({bits[adder.sha] for _, adder in ledger.added if adder.sha != UNCOMMITTED})
        since = "the last committed handover" if handed_over else "the start"
        self._title = f"Commits since {since}, newest first"
        if commits is None:
            later = (commit for commit in ledger.snapshot.commits if not after[commit.sha] & handed_over)
            commits = [commit for commit in later if commit.sha != UNCOMMITTED and not commit.is_since]
        self._commits = commits[::-1]
        # A merge with no body would hide what the last piece of work said.
        last = next((c for c in self._commits if len(c.parents) < 2 or Message(c.message).body()), None)
        if last and last.is_checkpointed:
            [last] = walk.messages_of(reader.repository, [last.sha])
        self._last, self._body = (last.sha, Message(last.message).body()) if last else ("", "")

    def section(self, most: int, body_limit: int) -> Section:
        lines, left_out = [], []
        for commit in self._commits[:most]:
            keys = f" [{one_line(', '.join(commit.keys))}]" if commit.keys else ""
            lines.append(f"{commit.sha[:7]} {one_line(commit.subject, 72)}{keys}")
            if commit.sha == self._last and self._body:
                body = start_of(self._body, body_limit).split("\n") if body_limit else []
                lines += [f"    {line}" for line in body]
                if len(self._body) > body_limit:
                    left_out.append(f"the rest of a message (`git show -s {commit.sha[:7]}`)")
        if (total := len(self._commits)) > most:
            left_out.append(f"{count(total - most, 'commit')} (`git log -{total}`)")
        return section(self._title, record(*lines), *left_out)
