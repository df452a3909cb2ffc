import click

from handover.install.hooks import CLIENT_HOOKS, hooks_folder, install_hooks
from handover.snapshot.reader import Reader
from handover.terminal import say


@click.command("install")
def command() -> int:
    """Install the hooks in a fresh clone.

    A hook that is there already is kept, and still runs.

    \b
    Example:
      handover install
    """
    with Reader() as reader:
        reader.repository.require_work_tree()
        return install_gates(reader)


def install_gates(reader: Reader) -> int:
    for remark in install_hooks(reader.repository, CLIENT_HOOKS):
        say(remark)
    say(f"installed {', '.join(CLIENT_HOOKS)} in {hooks_folder(reader.repository)}")
    if reader.config_on_disk():
        reader.current()  # so that the first commit has its hints
    return 0
