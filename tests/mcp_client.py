"""A real client of the MCP server."""

import json
import os
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from harness import validator


class Session:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def tools(self):
        listed = self.portal.call(self.client.list_tools).tools
        names = {tool.name: set(tool.input_schema["properties"]) for tool in listed}
        assert all("directory" in some for some in names.values())
        return {name: some - {"directory", "full"} for name, some in names.items()}

    def start(self, tool, **arguments):
        return self.portal.start_task_soon(self.client.call_tool, tool, arguments)

    def call(self, tool, **arguments):
        return self._answer(tool, arguments, tool.replace("_", "-"))

    def refusal(self, tool, **arguments):
        [finding] = self._answer(tool, arguments, "refusal")["findings"]
        return finding

    def error(self, tool, **arguments):
        return self._answer(tool, arguments, "error")["error"]

    def _answer(self, tool, arguments, schema):
        result = self.start(tool, **arguments).result(60)
        assert result.is_error == (schema in ("refusal", "error")), result
        assert json.loads(result.content[0].text) == result.structured_content
        validator(schema).validate(
            {name: v for name, v in result.structured_content.items() if name != "cut"}
        )
        return result.structured_content


@contextmanager
def serving(repo, roots=None, mode="auto", **variables):
    from mcp import Client, StdioServerParameters, types

    async def list_roots(_context):
        return types.ListRootsResult(roots=[types.Root(uri=path.as_uri()) for path in roots])

    server = StdioServerParameters(
        command="handover", args=["mcp"], cwd=repo.path, env=os.environ | variables
    )
    made = Client(server, mode=mode, list_roots_callback=list_roots if roots else None)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(made) as client:
        yield Session(portal, client)
