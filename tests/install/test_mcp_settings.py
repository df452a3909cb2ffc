"""`install --mcp`, and how `uninstall` undoes it."""

import json
import tomllib

import pytest
from harness import slow

from handover.agents import every_agent

CODEX, GEMINI = ".codex/config.toml", ".gemini/settings.json"
COMMENTED = """# Ours.
model   = 'big'  # for now

[mcp_servers.docs]
command = "docs"

# About the tools.
[tools]
web = true
"""


def files(repo):
    paths = (path for path in repo.path.rglob("*") if ".git" not in path.parts)
    return {path: path.is_file() and path.read_bytes() for path in paths}


def register(repo, *names):
    result = repo.handover("install", *(f"--agent={name}" for name in names), "--mcp")
    assert result.code != 2, result.output
    return result


def settings_in(repo, path):
    return (tomllib if path.endswith(".toml") else json).loads(repo.read(path))


def test_every_agent_gets_the_server_once_and_uninstall_leaves_nothing(repo):
    before = files(repo)

    register(repo, *every_agent())
    registered = files(repo)
    again = register(repo, *every_agent())

    for agent in every_agent().values():
        servers = settings_in(repo, agent.mcp_files[0])[agent.mcp_table]
        assert servers == {"handover": agent.mcp_entry(["handover", "mcp"])}
    assert files(repo) == registered
    assert "added" not in again.stdout
    assert "the MCP server in .mcp.json" in repo.handover("uninstall").ok().stdout
    assert files(repo) == before


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("codex", COMMENTED),
        ("gemini", '{ "theme":"dark",\n\t"mcpServers": {"docs": {"command": "docs"}} }'),
        *slow(
            ("codex", COMMENTED.replace("\n", "\r\n")),
            ("codex", 'mcp_servers = { docs = { command = "docs" } }'),
            ("codex", 'mcp_servers.docs.command = "docs"\nmodel = "big"'),
            ("codex", '[mcp_servers]\ndocs = { command = "docs" }\n'),
            ("codex", ""),
            ("claude", "{}"),
            ("claude", '{"mcpServers": {}}'),
        ),
    ],
)
def test_a_file_keeps_its_settings_and_comes_back_byte_for_byte(repo, name, text):
    agent = every_agent()[name]
    path = repo.write(agent.mcp_files[0], text)
    others = settings_in(repo, agent.mcp_files[0]).get(agent.mcp_table, {})

    register(repo, name)

    servers = settings_in(repo, agent.mcp_files[0])[agent.mcp_table]
    assert servers == others | {"handover": agent.mcp_entry(["handover", "mcp"])}
    assert path.read_bytes().startswith(text.encode()) or "# Ours." not in text
    repo.handover("uninstall").ok()
    assert path.read_bytes() == text.encode()


def test_what_the_user_wrote_since_stays(repo):
    later = '\n# A later server.\n[mcp_servers.later]\ncommand = "later"\n'
    repo.write(CODEX, COMMENTED)
    register(repo, "codex", "gemini")
    repo.write(CODEX, repo.read(CODEX) + "startup_timeout_sec = 30\n" + later)
    repo.write(GEMINI, json.dumps(settings_in(repo, GEMINI) | {"theme": "dark"}))

    repo.handover("uninstall").ok()

    assert repo.read(CODEX) == COMMENTED + later
    assert settings_in(repo, GEMINI) == {"theme": "dark"}


@pytest.mark.slow
def test_a_server_of_the_users_own_with_our_name_is_left_alone(repo):
    text = '{"mcpServers": {"handover": {"command": "uv", "args": ["run", "handover", "mcp"]}}}'
    repo.write(".mcp.json", text)

    assert "left as it is" in register(repo, "claude").stdout
    repo.handover("uninstall").ok()

    assert repo.read(".mcp.json") == text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "text"), [("codex", "model ="), ("codex", "mcp_servers = 1"), ("claude", "// ours\n{}")]
)
def test_a_file_that_cannot_be_read_is_named_and_left(repo, name, text):
    path = every_agent()[name].mcp_files[0]
    repo.write(path, text)

    assert repo.json("install", "--agent", name, "--mcp")["error"]["message"].startswith(path)
    repo.handover("uninstall").ok()

    assert repo.read(path) == text


def test_init_registers_it_too_but_only_with_an_agent(plain):
    assert "--agent" in plain.json("init", "--mcp")["error"]["fix"]
    assert files(plain) == {}

    plain.handover("init", "--agent", "claude", "--mcp").ok()

    assert settings_in(plain, ".mcp.json") == {
        "mcpServers": {"handover": {"command": "handover", "args": ["mcp"]}}
    }
