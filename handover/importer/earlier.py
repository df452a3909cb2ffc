"""What the chain already holds, so that an import can be repeated."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from handover.base.errors import Malformed
from handover.base.text import decode
from handover.chain.ledger import Ledger
from handover.document import receipts
from handover.importer.naming import fingerprint
from handover.importer.source import Source
from handover.snapshot.store import Store


class Earlier:
    def __init__(self, store: Store, ledger: Ledger) -> None:
        handovers = ledger.handovers
        self.has_draft = handovers.draft is not None
        self.used = set(ledger.known)
        # By mark, the key or slug of each thing that is a thread or a note already.
        self.names: dict[str, str] = {}
        # The marks of those that were left out of a plan or a draft.
        self.refused: set[str] = set()
        self._receipts: list[receipts.Receipt] = []
        self._placed: set[tuple[str, str]] = set()
        for key, text in sorted(
            {(e.key, e.text) for name in handovers.recent for e in handovers[name].entries.values()}
        ):
            self.names[fingerprint(text, 0)] = key
            self.used.add(key)
        for name in handovers.recent:
            with suppress(Malformed):  # writing the handover refuses, and names the file
                self._read(decode(store.bytes_of(handovers.blob(name))))
        self.refused -= self.names.keys()
        self.imported = {mark for _, _, mark in self._receipts}
        self._lines = {line for _, line in self._placed}

    def _read(self, text: str) -> None:
        self._placed.update(_under_headings(text.split("\n")))
        for lead, name, mark in receipts.read(text):
            if lead == receipts.NOTE or name in self.used:
                self.names[mark] = name
                self._receipts.append((lead, name, mark))
            self.refused.add(mark)
        self.refused.update(" ".join(receipts.REFUSAL.findall(text)).split())

    def planned(self, source: Source) -> list[tuple[range, receipts.Receipt]]:
        """The lines that a plan or a pin took, wherever they stand now."""
        return [(lines, one) for one in dict.fromkeys(self._receipts) for lines in source.marked(one[2])]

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
