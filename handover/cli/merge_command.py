import click

from handover.author import record
from handover.author.join import join_heads
from handover.cli.authoring import commit_option, dry_run_option, report
from handover.cli.common import emit, json_option
from handover.locks import locked
from handover.snapshot.reader import Reader
from handover.terminal import note


@click.command("merge")
@commit_option
@dry_run_option
@json_option
def run(commit: bool, dry_run: bool, as_json: bool) -> None:
    """Join the heads, after two branches have each handed over.

    In the middle of a git merge it stages the join. Two people who join the same heads write the same file.

    \b
    Example:
      handover merge --commit
    """
    if dry_run and commit:
        raise click.UsageError("--dry-run writes nothing, so it can't go with --commit")
    with Reader() as reader, locked(reader.repository.top):
        written = join_heads(reader)
        if written is None:
            remark = "there is nothing to join"
            emit(ok=True, remarks=[remark], findings=[]) if as_json else note(remark)
            return
        if not dry_run:
            record.save(reader, written)
            if commit:
                record.commit(reader, written)
            elif reader.repository.has_state("MERGE_HEAD") or record.in_the_middle_of(reader):
                record.stage(reader.repository, written)
        report(reader, written, dry_run=dry_run, as_json=as_json)
