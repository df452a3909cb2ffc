"""Recording what was written by hand in a handover that is about to be committed."""

from handover.base.config import Config, handover_id
from handover.chain.ledger import Ledger
from handover.document.reading import read_document
from handover.git import work_tree
from handover.logbook import drafts
from handover.logbook.book import Logbook
from handover.snapshot.reader import Reader


def record_staged(reader: Reader, config: Config, paths: list[str]) -> None:
    """Not while git brings in other commits' handovers."""
    repository, objects = reader.repository, reader.objects
    if repository.has_state("SQUASH_MSG") or work_tree.operation(repository, objects):
        return
    book = Logbook(reader.project)
    for path in filter(config.is_handover, paths):
        staged, committed = objects.get(f":{path}"), objects.get(f"HEAD:{path}")
        document = read_document(staged.data) if staged else None
        if not (staged and document) or document.faults or document.is_join:
            continue
        written = drafts.record_of(book, handover_id(path), document)
        if (written.path, written.markdown.encode()) == (path, staged.data) if written else committed:
            continue
        ledger, head = Ledger(reader.index(config, []).without(path)), objects.commit("HEAD")
        edits = drafts.read_back(book, written, document, ledger, repository.branch, head)
        record = drafts.with_edits(written, edits, repository.branch, path, staged.data)
        if committed and committed.id != staged.id:
            record = record._replace(older=(*record.older, committed.id))
        book.observe([*edits, record])
