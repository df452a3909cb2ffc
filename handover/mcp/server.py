"""The protocol: it lists the tools, runs one at a time, and turns a failure into a tool error."""

import gc
import json
import os
from typing import Any

import anyio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from pydantic import ValidationError
from pydantic.json_schema import GenerateJsonSchema

from handover import __version__
from handover.agents import every_agent
from handover.base.errors import CannotJudge, Refused
from handover.base.results import as_output
from handover.mcp import tools
from handover.operations.failures import Failure, Problem, Refusal, explained
from handover.operations.mcp import notes_are_on

_INSTRUCTIONS = (
    "Keeps unfinished work, as threads, from being lost between sessions. Call `boot` first, unless you were "
    "given its text. Record work with `open`, `update` and `close`, and end a session with `new`. "
    "An error's `fix` may be a shell command, whose flags are these tools' arguments."
)


def serve() -> None:
    # The command line turns it off, which only a short life can afford.
    gc.enable()
    # A server outlives the session that started it, so the hooks must say which one is at work.
    for agent in every_agent().values():
        os.environ.pop(agent.session_variable or "", None)
    anyio.run(_serve)


async def _serve() -> None:
    # Operations change the whole process: its environment lends their lock, and they set its umask.
    one_at_a_time = anyio.CapacityLimiter(1)

    async def list_tools(_context: object, _page: object) -> types.ListToolsResult:
        return await anyio.to_thread.run_sync(_listing, limiter=one_at_a_time)

    async def call_tool(_context: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        return await anyio.to_thread.run_sync(_answer, call.name, call.arguments or {}, limiter=one_at_a_time)

    server: Server[Any] = Server(
        "handover",
        version=__version__,
        instructions=_INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    # The SDK moves the protocol to descriptors of its own, so git and its hooks can't read or write it.
    async with stdio_server() as (requests, answers):
        await server.run(requests, answers, server.create_initialization_options())


class _ShortSchema(GenerateJsonSchema):
    """A model reads these in every request, so they have no titles, and no null for what may be left out."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def nullable_schema(self, schema: Any) -> dict[str, Any]:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: Any) -> dict[str, Any]:
        return super().default_schema(schema) if schema["default"] else self.generate_inner(schema["schema"])


def _listing() -> types.ListToolsResult:
    offered = tools.EVERY if notes_are_on() else tools.FOR_THREADS
    return types.ListToolsResult(tools=[_described(name, tool) for name, tool in offered.items()])


def _described(name: str, tool: type[tools.Tool]) -> types.Tool:
    schema = tool.model_json_schema(schema_generator=_ShortSchema)
    del schema["title"]
    description = schema.pop("description")
    hints = types.ToolAnnotations(read_only_hint=tool.only_reads, open_world_hint=False)
    return types.Tool(name=name, description=description, input_schema=schema, annotations=hints)


def _answer(name: str, arguments: dict[str, Any]) -> types.CallToolResult:
    try:
        return _as_result(_checked(name, arguments).run())
    except Refused as refusal:
        return _as_result(Refusal(False, refusal.findings), is_error=True)
    except (CannotJudge, OSError) as failure:
        error = explained(failure)
        return _as_result(Failure(Problem(error.message, error.fix)), is_error=True)


def _checked(name: str, arguments: dict[str, Any]) -> tools.Tool:
    if not (tool := tools.EVERY.get(name)):
        raise CannotJudge(f"there is no tool `{name}`", f"choose from: {', '.join(tools.EVERY)}")
    try:
        return tool.model_validate(arguments)
    except ValidationError as error:
        faults = (f"`{'.'.join(map(str, fault['loc']))}`: {fault['msg']}" for fault in error.errors())
        names = (field.alias or own for own, field in tool.model_fields.items())
        fix = f"`{name}` takes: {', '.join(names) or 'no arguments'}"
        raise CannotJudge("; ".join(faults), fix) from None


def _as_result(result: object, *, is_error: bool = False) -> types.CallToolResult:
    # A model reads letters better than escapes. The protocol can't carry a file name that isn't UTF-8.
    text = json.dumps(as_output(result), ensure_ascii=False).encode(errors="replace").decode()
    return types.CallToolResult(
        content=[types.TextContent(type="text", text=text)],
        structured_content=json.loads(text),
        is_error=is_error,
    )
