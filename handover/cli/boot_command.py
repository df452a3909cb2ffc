import click

from handover.boot.load import boot_load
from handover.cli.common import emit, findings_json, json_option
from handover.snapshot.reader import Reader
from handover.terminal import say


@click.command("boot")
@json_option
def run(as_json: bool) -> None:
    """Print what a session should read first, within boot.max_chars.

    \b
    Example:
      handover boot
    """
    with Reader() as reader:
        boot = boot_load(reader)
    if as_json:
        emit(text=boot.text, left_out=boot.left_out, findings=findings_json(boot.findings))
    else:
        say(boot.text)
