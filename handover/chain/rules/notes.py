"""Rules for shared notes: none is deleted or destroyed, the log only grows, and no purged term returns."""

from collections.abc import Iterator

from handover.base.findings import OFF, WARNING, Finding
from handover.base.formatting import FLATTENED, UNFLATTEN
from handover.base.shell import at_top, chained, command, operands
from handover.base.text import count
from handover.chain import mends
from handover.chain.ledger import Ledger
from handover.chain.notes.log import LOG


def deleted_note(ledger: Ledger) -> Iterator[Finding]:
    if (notes := ledger.notes) is None:
        return
    for name, last in notes.lost_notes.items():
        path = f"{notes.folder}/{name}"
        restore = mends.restore(ledger.kind, "a note", last.commit, f"{last.folder}/{name}", path)
        retire = command("handover", "note", "archive", *operands(name.removesuffix(".md")))
        cause = "this note is gone, and no archive, merge or purge accounts for it"
        labelled_mends = (("restore it", restore), ("then, to retire it", retire))
        yield Finding("deleted-note", cause, restore, path=path, labelled_mends=labelled_mends, identity=name)


def rewritten_log(ledger: Ledger) -> Iterator[Finding]:
    if (notes := ledger.notes) is None:
        return
    path = f"{notes.folder}/{LOG}"
    if fault := notes.log_fault:
        yield Finding(
            "rewritten-log", fault.cause, fault.mend, path=path, line=fault.line, identity=fault.cause
        )
    if notes.lost_lines:
        (earlier, places), here = notes.log_with_lost_lines(), f"./{path}"
        show = command("git", "show", f"{earlier.commit[:12]}:{earlier.folder}/{LOG}")
        ranges = ";".join(f"{place[0]},{place[-1]}p" for place in places)
        append = at_top(
            command("mkdir", "-p", f"./{notes.folder}"),
            f"lost=$({show} | {command('sed', '-n', ranges)})",
            f"printf '\\n%s\\n' \"$lost\" >> {command(here)}",
            command("git", "--literal-pathspecs", "add", here),
        )
        mend = chained(append, mends.commit(ledger.kind, "restore the log", path))
        cause = f"the notes' log may only grow, and {len(notes.lost_lines)} of its lines are gone"
        yield Finding("rewritten-log", cause, mend, path=path, identity=frozenset(notes.lost_lines))


def flattened_note(ledger: Ledger) -> Iterator[Finding]:
    if (notes := ledger.notes) is None:
        return
    for name, last in notes.flattened_notes().items():
        path = f"{notes.folder}/{name}"
        finding = Finding("flattened-note", FLATTENED, UNFLATTEN, path=path, line=1, identity=name)
        if last:
            finding.mend = mends.restore(ledger.kind, "a note", last.commit, f"{last.folder}/{name}", path)
            finding.labelled_mends = (("restore it", finding.mend), ("or to keep later edits", UNFLATTEN))
        yield finding


def purged_term(ledger: Ledger) -> Iterator[Finding]:
    """The finding doesn't repeat the term."""
    level = ledger.config.rules.get("purged-term", WARNING)
    if level != OFF and (notes := ledger.notes) and (holders := notes.files_with_purged_terms()):
        cause = f"a purged term is back in {count(len(holders), 'file')}, perhaps from an older branch"
        mend = "handover note purge --again --yes  # then commit; without --yes, it only lists the places"
        yield Finding(
            "purged-term", cause, mend, severity=level, path=notes.folder, identity=frozenset(holders)
        )


RULES = {
    "deleted-note": deleted_note,
    "flattened-note": flattened_note,
    "rewritten-log": rewritten_log,
    "purged-term": purged_term,
}
