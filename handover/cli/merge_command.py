import click

from handover.cli.authoring import commit_option, dry_run_option, show_result
from handover.cli.common import command
from handover.operations import authoring


@command("merge", show_result)
@commit_option
@dry_run_option
def run(commit: bool, dry_run: bool) -> authoring.Authored:
    """Join the heads, after two branches have each handed over.

    In the middle of a git merge it stages the join. Two people who join the same heads write the same file.

    \b
    Example:
      handover merge --commit
    """
    if dry_run and commit:
        raise click.UsageError("--dry-run writes nothing, so it can't go with --commit")
    return authoring.merge(commit=commit, dry_run=dry_run)
