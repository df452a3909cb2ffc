"""A marked word is planted in each private place. Then every command, hook and tool is run."""

import json
import re
import shlex

import click
import pytest
from agent_events import END, START, TURN, Agent
from ci_events import github
from harness import Repo, message
from mcp_client import serving
from transcript_samples import claude, lines

from handover import cli
from handover.hook import AGENT_HOOKS
from handover.mcp.tools import EVERY

pytestmark = pytest.mark.slow

IGNORED, NOTE, PROJECT, UNWRITTEN, ORPHAN = "zqignored", "zqnote", "zqproject", "zqunwritten", "zqorphan"
TOKEN = "ghp" + "_" + "Zq9token7Kd2" * 3
MACHINE = "zqmachine"
WORDS = (IGNORED, NOTE, PROJECT, UNWRITTEN, ORPHAN, TOKEN[4:16], MACHINE)

_BOOTS = "boot|session-start|mcp boot"
_THREADS = f"{_BOOTS}|(mcp )?(next|status|thread|threads|search)"
# For each word, the outputs that may have it, and why. Any other output, commit, page or job's log may not.
ALLOWED = {
    NOTE: {
        f"{_BOOTS}|note (list|show|search)|(mcp )?search|mcp note_show": "its owner asked, and it is marked"
    },
    PROJECT: {"(next|search) --all-projects": "the user asked for every project"},
    UNWRITTEN: {_THREADS: "the worktrees of one clone must know of each other's work"},
    ORPHAN: {_THREADS: "what a deleted branch left must stay in sight"},
    TOKEN[4:16]: {"transcript show --raw": "the user asked for the very bytes"},
    MACHINE: {"(?!the ).*": "the user's own terminal and agent may be told where things are"},
}

COMMANDS = """
boot
next
open fresh Text.
update job --append More.
close fresh Done.
undo
search zqignored zqnote zqproject zqunwritten zqorphan Zq9token7Kd2
thread job
why .handover.yaml:1
status
threads --all --branches
changes
log
show
graph
init
install
import HANDOFF.md
doctor
note init
note add port -m 'Staging listens on 8443'
note add twin -m 'Staging has a port'
note update port -m 'Staging listens on 8444'
note journal 'Seen today'
note list
note show mine
note search zqignored zqnote zqproject
note history mine
note confirm port
note reject port
note lint
note merge twin --into port
note archive port
note index
note purge unheard-of
transcript save
transcript list
transcript show s-1
transcript show --raw s-1
transcript search 'ghp|token|zq'
transcript search . --sample 5
transcript stats
transcript rm absent
projects
next --all-projects
search --all-projects zqignored zqnote zqproject zqunwritten zqorphan Zq9token7Kd2
sync
merge --commit
new -m Title --commit
check
"""
TOOLS = {
    "boot": {},
    "next": {},
    "thread": {"key": "job"},
    "why": {"path": ".handover.yaml"},
    "search": {"query": " ".join(WORDS[:-1])},
    "open": {"key": "served", "text": "Text."},
    "update": {"key": "job", "append": "Served."},
    "close": {"key": "served", "why": "Done."},
    "undo": {},
    "note_show": {"slug": "mine"},
    "note_add": {"slug": "served", "type": "fact", "description": "A fact."},
    "note_update": {"slug": "served", "description": "Another fact."},
    "new": {"title": "Served", "commit": True},
}


@pytest.fixture
def planted(tmp_path):
    starter = Repo.create(tmp_path / MACHINE / "starter").adopt()
    starter.write(".gitignore", ".env\nscratch/\n*.local.md\n")
    starter.write("HANDOFF.md", "## Next\n\n- [ ] Mend the lexer\n")
    (starter.path / "conventions.md").symlink_to(".env")
    starter.configure("memory: {directory: memory}\nboot: {files: [.env, conventions.md]}\n")
    starter.hand_over(open={"job": "Not begun."})
    repo, other = starter.clone("ours"), starter.clone("theirs")
    for clone in (repo, other):
        clone.git("remote", "set-url", "origin", f"https://example.invalid/{clone.path.name}.git")
    other.add_note("theirs", f"The other project says {PROJECT} here", "--private", "--pin")
    other.handover("open", "theirs", PROJECT).ok()
    other.handover("boot").ok()  # which adds it to the list of projects
    repo.add_note("mine", f"The job is private, {NOTE} says", "--private", "--pin")
    for name in (".env", "scratch/plan.md", "memory/fact_mine.local.md", "handovers/notes.local.md.txt"):
        repo.write(name, f"The job has {IGNORED} in it\n")
    repo.write(".git/info/exclude", "*.txt\n")
    for name in ("busy", "gone"):
        repo.git("worktree", "add", "-q", f"../{name}")
    Repo(repo.path.with_name("busy")).handover("update", "job", "--append", UNWRITTEN).ok()
    Repo(repo.path.with_name("gone")).handover("open", "stray", ORPHAN).ok()
    repo.git("worktree", "remove", "../gone")
    return repo


def outputs(repo):
    """Each with what made it."""
    agent = Agent(repo, "claude")
    todos = {"todos": [{"content": f"Rotate {TOKEN}", "status": "pending"}]}
    call = [{"type": "tool_use", "id": "1", "name": "TodoWrite", "input": todos}]
    agent.transcript.write_text(lines(claude("user", f"Use {TOKEN}"), claude("assistant", call)))
    yield "session-start", json.dumps(agent.fire(START))
    committed = repo.commit_all(message("job")).ok()
    yield "git's hooks", committed.output
    yield "turn-end", json.dumps(agent.fire(TURN))
    yield "session-end", json.dumps(agent.fire(END))
    yield "turn-start", repo.run("handover-hook", "turn-start", "--agent", "gemini", stdin="{}").output
    yield "session-start", json.dumps(Agent(repo, "claude", "s-2").fire(START))
    for line in COMMANDS.strip().split("\n"):
        for form in ([], ["--json"]):
            yield line, repo.handover(*shlex.split(line), *form).output
    with serving(repo, [repo.path]) as mcp:
        for tool, arguments in TOOLS.items():
            yield f"mcp {tool}", json.dumps(mcp.call(tool, **arguments))
    repo.handover("new", "--from-todos", "--commit").ok()
    yield "the report", repo.handover("report", "-o", "-").ok().stdout
    summary = repo.write("../summary", "")
    event = github(
        repo, "push", ref="refs/heads/main", before=repo.git("rev-parse", "origin/main"), after=repo.head
    )
    job = repo.handover("check", "--ci", env=event | {"GITHUB_STEP_SUMMARY": str(summary)})
    yield "the job", job.ok().output + summary.read_text()
    yield "the commits", repo.git("log", "-p", "--all")
    yield "uninstall", repo.handover("uninstall").output


def test_no_planted_word_gets_beyond_its_listed_places(planted):
    seen = set()
    for source, text in outputs(planted):
        for word in (word for word in WORDS if word in text):
            places = [place for place in ALLOWED.get(word, ()) if re.match(f"(?:{place})(?: |$)", source)]
            assert places, f"{word} is in the output of {source}:\n{text}"
            assert word != NOTE or "into the repository" in text, f"{source} doesn't mark the private note"
            seen.add(word)

    assert seen == ALLOWED.keys()


def test_every_command_and_tool_is_run():
    def names(group):
        context = click.Context(group)
        for name in group.list_commands(context):
            command = group.get_command(context, name)
            yield from (f"{name} {one}" for one in names(command)) if hasattr(command, "commands") else [name]

    run = f"{COMMANDS}\nreport\nuninstall\nmcp\n"

    assert [name for name in names(cli.handover) if not re.search(rf"(?m)^{name}\b", run)] == []
    assert (TOOLS.keys(), len(AGENT_HOOKS)) == (EVERY.keys(), 5)
