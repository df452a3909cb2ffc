import click

from handover.install.source import require_mcp_extra


# It has no result, so it is not a `command`, and has no schema.
@click.command("mcp")
@click.option("--json", is_flag=True, expose_value=False, help="Print JSON if it can't start.")
def run() -> None:
    """Serve threads and notes to an agent, over MCP.

    The agent starts it, and talks to it on standard input and output. It needs the extra handover[mcp].

    \b
    Examples:
      handover install --agent NAME --mcp
      handover mcp
    """
    require_mcp_extra()
    from handover.mcp.server import serve

    serve()
