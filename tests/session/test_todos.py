"""Todo lists, in the shapes that the real agents write."""

import json

import pytest
from agent_events import END, START, TURN, Agent
from harness import Repo
from transcript_samples import claude, codex, lines

from handover.agents import every_agent
from handover.author.todos import key_for

pytestmark = pytest.mark.usefixtures("quick_setup")
LIST = {"Read the grammar": "completed", "Mend the lexer": "in_progress", "Add a test": "pending"}


def call(name, number, result=None, *, failed=False, **given):
    use = {"type": "tool_use", "id": f"toolu_{number}", "name": name, "input": given}
    answer = {"tool_use_id": use["id"], "type": "tool_result", "content": "Done.", "is_error": failed}
    return claude("assistant", [use]), claude("user", [answer], toolUseResult=result)


def todo_write(items, number=1, **more):
    return call("TodoWrite", number, todos=[{"content": t, "status": s} for t, s in items.items()], **more)


def update_plan(items):
    plan = [{"step": text, "status": status} for text, status in items.items()]
    return codex(
        "response_item", type="function_call", name="update_plan", arguments=json.dumps({"plan": plan})
    )


def write_todos(name, items, status="success"):
    todos = [{"description": text, "status": status} for text, status in items.items()]
    calls = [{"name": "write_todos", "args": {"todos": todos}, "status": status}]
    return {"id": name, "type": "gemini", "content": "", "toolCalls": calls}


OTHER_LIST = {"Not wanted": "pending"}
TRANSCRIPTS = {
    "claude-todos": lines(
        *todo_write(OTHER_LIST),
        *todo_write(LIST, 2),
        *todo_write(OTHER_LIST, 3, failed=True),
        *(record | {"isSidechain": True} for record in todo_write(OTHER_LIST, 4)),
        '{"cut off": "TodoWrite',
    ),
    "claude-tasks": lines(
        *call("TaskCreate", 1, {"task": {"id": "7"}}, subject="Read the grammar"),
        *call("TaskCreate", 2, {"task": {"id": "8"}}, subject="Mend it"),
        *call("TaskCreate", 3, {"task": {"id": "9"}}, subject="Not wanted"),
        *call("TaskUpdate", 4, taskId="7", status="completed"),
        *call("TaskUpdate", 5, taskId="8", status="in_progress", subject="Mend the lexer"),
        *call("TaskUpdate", 6, taskId="9", status="deleted"),
        call("TaskCreate", 7, subject="Add a test")[0],
    ),
    "codex": lines(update_plan(OTHER_LIST), update_plan(LIST), {"type": "compacted", "payload": {}}),
    "gemini": lines(
        write_todos("1", LIST | {"Dropped": "cancelled"}),
        write_todos("2", OTHER_LIST, "scheduled"),
        write_todos("2", OTHER_LIST, "error"),
        {"id": "3", "type": "user", "content": "Taken back"},
        write_todos("4", OTHER_LIST),
        {"$rewindTo": "3"},
        {"$set": {"messages": [{"id": "5", "type": "user", "content": "A summary"}]}},
    ),
    "gemini-legacy": json.dumps({"sessionId": "s", "messages": [write_todos("1", LIST)]}, indent=2),
}


@pytest.mark.parametrize("name", TRANSCRIPTS)
def test_each_agents_list_is_read(tmp_path, name):
    path = Repo(tmp_path).write("s.jsonl", TRANSCRIPTS[name])

    found = every_agent()[name.partition("-")[0]].unfinished_todos(path, "s")

    assert found == ["Mend the lexer", "Add a test"]


@pytest.mark.parametrize(
    ("text", "key"),
    [("Mend the lexer", "mend-lexer"), ("Add a test", "add-test-3"), ("None", "none-2"), ("修复", "todo")],
)
def test_a_key_is_made_of_the_first_words_and_is_new(text, key):
    assert key_for(text, ["add-test", "add-test-2"]) == key


def left(repo, items=LIST, session="s-1"):
    agent = Agent(repo, "claude", session)
    agent.transcript.write_text(lines(*todo_write(items)))
    agent.fire(TURN)
    return agent


def shown(text):
    return text.partition("## Unfinished todos\n")[2].partition("\n\n")[0].splitlines()[1:]


def booted(repo):
    return shown(repo.json("boot")["text"])


def test_they_are_shown_until_a_handover_and_enter_it_only_if_asked(repo):
    agent = left(repo)
    assert "unfinished todo: Add a test" in repo.json("new", "--dry-run")["remarks"]
    assert booted(repo) == ["| Mend the lexer", "| Add a test"]

    written = repo.json("new")

    assert "lexer" not in written["markdown"]
    agent.fire(END)
    assert booted(repo) == []
    repo.paste(written["remarks"][-1].partition(": ")[2])
    repo.handover("new", "--from-todos").ok()
    assert repo.states() == {"mend-lexer": "open", "add-test": "open"}


@pytest.mark.slow
def test_a_crash_and_a_compaction_lose_nothing(repo):
    crashed = Agent(repo, "codex", "crashed")
    assert "todo" not in json.dumps(crashed.fire(START))
    crashed.transcript.write_text(lines(update_plan({"Mend\n## the \ud800lexer": "pending"})))
    agent = Agent(repo, "claude")

    def load(source):
        return shown(agent.fire(START, source=source)["hookSpecificOutput"]["additionalContext"])

    assert load("startup") == ["| Mend ## the ?lexer"]
    agent.transcript.write_text(lines(*todo_write({"Add a test": "pending"})))
    assert load("compact") == ["| Add a test", "| Mend ## the ?lexer"]


@pytest.mark.slow
def test_finished_items_go_and_only_new_ones_follow_a_handover(repo):
    left(repo)
    left(repo, LIST | {"Add a test": "completed"})
    assert booted(repo) == ["| Mend the lexer"]
    repo.hand_over()

    left(repo, {"Mend the lexer": "pending", f"Revoke ghp_{'a1' * 18}": "pending"})

    assert booted(repo) == ["| Revoke [redacted]"]


@pytest.mark.slow
def test_a_later_session_does_not_open_what_was_passed_over(repo):
    left(repo).fire(END)
    repo.hand_over()
    Agent(repo, "claude", "next").fire(START)

    assert "no unfinished todo" in repo.json("new", "--from-todos")["remarks"][-1]
    assert repo.states() == {}


@pytest.mark.slow
def test_they_belong_to_one_work_tree_and_are_erased_with_the_transcript(repo, tmp_path):
    repo.git("worktree", "add", "-q", str(tmp_path / "tree"))
    tree = Repo(tmp_path / "tree")
    agent = left(tree)
    assert (len(booted(tree)), booted(repo)) == (2, [])

    repo.handover("transcript", "rm", "s-1").ok()

    assert booted(tree) == []
    agent.fire(TURN)
    assert not [path for path in (repo.path / ".git").rglob("*.json") if "lexer" in path.read_text()]


@pytest.mark.slow
@pytest.mark.parametrize("command", ["boot", "new --from-todos"])
def test_commands_need_neither_the_transcript_nor_the_archive(repo, command):
    left(repo).transcript.unlink()

    run = repo.paste(f"handover {command}", env={"PYTHONPROFILEIMPORTTIME": "1"})

    assert "Mend the lexer" in run.stdout + run.stderr
    assert "handover.snapshot.todos" in run.stderr and "pygit2" not in run.stderr
