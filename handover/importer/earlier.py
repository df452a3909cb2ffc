"""What the chain already holds, so that an import can be repeated."""

import re
from collections.abc import Iterable, Iterator

from handover.base.errors import Malformed
from handover.base.text import decode
from handover.chain.ledger import Ledger
from handover.importer.naming import fingerprint
from handover.snapshot.reader import Reader
from handover.snapshot.squash import squashed

_RECEIPT = re.compile(r"Imported as (.*)\. <!-- ([0-9a-f ]+) -->")
_REFUSAL = re.compile(r"<!-- not imported: ([0-9a-f ]+) -->")


def receipt(marks: dict[str, str]) -> str:
    """Stands in the prose where items were. It outlives their texts, which `new` may reword or close."""
    return f"Imported as {', '.join(f'`{key}`' for key in marks.values())}. <!-- {' '.join(marks)} -->"


def refusal(marks: list[str]) -> str:
    """Remembers the items that were unticked, so that a second import doesn't take them unasked."""
    return f"<!-- not imported: {' '.join(marks)} -->"


class Earlier:
    def __init__(self, reader: Reader) -> None:
        ledger = Ledger(reader.work_tree(squashed(reader.repository.git_dir).keys, whole=True))
        handovers = ledger.handovers
        self.has_draft = handovers.draft is not None
        self.used = set(ledger.known)
        # The key of each item that is a thread already, by fingerprint.
        self.keys: dict[str, str] = {}
        # The fingerprints of those that were unticked, or taken out of a plan or a draft.
        self.refused: set[str] = set()
        self._placed: set[tuple[str, str]] = set()
        for key, text in sorted(
            {(e.key, e.text) for name in handovers.recent for e in handovers[name].entries.values()}
        ):
            self.keys[fingerprint(text, 0)] = key
            self.used.add(key)
        for name in handovers.recent:
            try:
                self._read(decode(reader.store.bytes_of(handovers.blob(name))).split("\n"))
            except Malformed:
                # Writing the handover refuses, and names the file.
                continue
        self.refused -= self.keys.keys()
        self._lines = {line for _, line in self._placed}

    def _read(self, lines: list[str]) -> None:
        self._placed.update(_under_headings(lines))
        for match in filter(None, map(_RECEIPT.match, lines)):
            marked = zip(match[2].split(), re.findall("`(.+?)`", match[1]), strict=False)
            self.keys.update((mark, key) for mark, key in marked if key in self.used)
            self.refused.update(match[2].split())
        for match in filter(None, map(_REFUSAL.match, lines)):
            self.refused.update(match[1].split())

    def holds(self, lines: list[str]) -> bool:
        """Whether each of these lines is in a handover, under the same heading if it has one."""
        return all(
            (heading, line) in self._placed if heading else line in self._lines
            for heading, line in _under_headings(lines)
        )


def _under_headings(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    heading = ""
    for line in filter(None, map(str.strip, lines)):
        if re.match("#+ ", line):
            heading = line = line.lstrip("# ")
        yield heading, line
