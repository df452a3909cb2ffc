import json
import shutil

import pytest
from agent_events import END, START, TURN, Agent
from harness import Repo
from mcp_client import serving


def commit(repo, file, subject):
    repo.write(file, f"{subject}\n")
    repo.commit_all(subject).ok()
    return repo.head


def footprint(repo):
    """All that git shows or could push, and its hooks."""
    files = (path for path in repo.path.rglob("*") if ".git" not in path.relative_to(repo.path).parts)
    hooks = (repo.path / ".git/hooks").iterdir()
    return (
        sorted([*files, *hooks]),
        repo.git("for-each-ref"),
        repo.git("count-objects"),
        repo.read(".git/info/exclude"),
    )


def worktree(repo, name):
    repo.git("worktree", "add", "-q", f"../{name}")
    return Repo(repo.path.with_name(name))


@pytest.fixture
def learned(private):
    """A closed thread whose session changed timed.py, on a branch."""
    private.switch("-c", "fix")
    private.sha = commit(private, "timed.py", 'Allow for "skew"')
    private.handover("open", "leeway", "Clock skew.", "--tried", "Both ways.").ok()
    private.hand_over(close={"leeway": "Done."})
    return private


def test_no_command_or_hook_leaves_a_trace(plain, tmp_path):
    commit(plain, "a.py", "Begin")
    before, remote = footprint(plain), Repo.create(tmp_path / "mine.git", "--bare", "--object-format=sha1")
    (tmp_path / "HANDOFF.md").write_text("- [ ] Mend the gate\n")

    plain.handover("init", "--private", "--agent", "claude", "--mcp").ok()
    agent = Agent(plain, "claude")
    todo = {"type": "tool_use", "id": "1", "name": "TodoWrite", "input": {"todos": [{"content": "Paint"}]}}
    agent.transcript.write_text(json.dumps({"type": "assistant", "message": {"content": [todo]}}) + "\n")
    for moment in (START, TURN):
        agent.fire(moment)
    for words in (
        *(
            "note init",
            "note add port --type fact -m 8080",
            "open a Begun.",
            "update a --append More.",
            "undo",
        ),
        *(
            f"import {tmp_path}/HANDOFF.md",
            "new --from-todos",
            "merge",
            f"sync {remote.path}",
            "boot",
            "next",
        ),
        *(
            "status",
            "search gate",
            "thread a",
            "why a.py",
            "threads --all",
            "changes",
            "log",
            "show",
            "graph",
        ),
        *("report -o -", "check", "note lint", "transcript save", "install", "init", "doctor", "uninstall"),
    ):
        plain.handover(*words.split()).ok()
    agent.fire(END)

    assert footprint(plain) == before
    assert plain.states().keys() == {"a", "mend-gate", "paint"}


def test_gits_variables_and_the_users_settings_do_not_reach_the_records(plain, sealed):
    commit(plain, "a.py", "Begin")
    (sealed / "ignore").write_text("*.md\n.handover.yaml\n")
    plain.write("../hooks/pre-commit", "#!/bin/sh\nexit 1\n").chmod(0o755)
    for name, value in (("core.excludesFile", "~/ignore"), ("core.hooksPath", f"{plain.path}/../hooks")):
        plain.git("config", "--global", name, value)
    plain.git("config", "--global", "commit.gpgSign", "true")
    before = footprint(plain)
    as_in_a_hook = {"GIT_DIR": f"{plain.path}/.git", "GIT_INDEX_FILE": f"{plain.path}/.git/index"}

    for words in (("init", "--private"), ("new", "--open", "a=Begun.")):
        plain.handover(*words, env=as_in_a_hook).ok()

    assert (footprint(plain), plain.git("status", "--porcelain")) == (before, "")
    assert "Begun." in plain.records.git("show")


def test_every_branch_worktree_and_clone_has_the_one_chain(plain):
    commit(plain, "a.py", "Begin")
    first, second = (plain.clone(name, install=False) for name in ("first", "second"))
    first.handover("init", "--private", "--agent", "claude").ok()
    first.switch("-c", "fix")
    first.hand_over(open={"a": "Begun."})
    first.switch("main")
    event = json.dumps({"session_id": "s", "cwd": str(second.path)})

    booted = second.run("handover-hook", "session-start", "--agent", "claude", "--user", stdin=event).stdout

    assert "a: Begun." in booted
    assert first.texts() == second.texts() == worktree(first, "side").texts() == {"a": "Begun."}
    assert plain.handover("next").code == 2
    second.handover("update", "a", "--owner", "sam").ok()
    assert first.json("next")["held"][0]["elsewhere"][0]["worktree"] == str(second.path)


def test_a_claim_holds_in_other_worktrees_and_its_words_outlive_its_own(private):
    private.hand_over(open={"a": "Not begun."})
    side = worktree(private, "side")
    side.handover("update", "a", "--owner", "sam", "--tried", "A regex.").ok()
    private.hand_over()
    assert [(one["key"], one["why"]) for one in private.json("next")["held"]] == [("a", "elsewhere")]
    side.handover("close", "a", "Good enough.").ok()

    private.git("worktree", "remove", "../side")
    private.git("branch", "-D", "side")
    private.hand_over()

    [thread] = private.json("next")["ready"]
    assert (thread["items"], thread["lessons"]) == ([], [{"kind": "tried", "text": "A regex."}])
    assert "From `side`, deleted unmerged" in thread["text"]


def test_a_handover_records_its_branch_and_only_its_own_new_commits(private):
    private.hand_over(open={"a": "Begun.", "b": "Begun."})
    theirs = private.clone("theirs", install=False)
    commit(theirs, "theirs.py", "Pulled")
    private.git("pull", "-q", str(theirs.path))
    private.switch("-c", "fix")
    commit(private, "a.py", "Amended away")
    private.commit("Kept", "--amend").ok()
    kept = private.head
    private.switch("main")
    assert private.json("status")["commits_since_head"] == 1
    assert f"{kept[:7]} Kept" in private.handover("boot").stdout

    private.hand_over(open={"a": "Half done."})
    private.hand_over(open={"b": "Looked at."})

    commits = {
        key: [e["commit"] for e in private.json("thread", key)["events"] if e["kind"] == "commit"]
        for key in "ab"
    }
    assert commits == {"a": [kept], "b": []}
    assert '\nbranch: "main"\n' in private.json("show")["markdown"]
    assert private.json("changes", "--since", "2000-01-01")["advanced"] == [{"key": "a", "commits": [kept]}]
    assert private.json("status")["commits_since_head"] == 0


def test_lessons_come_back_with_the_files_of_their_session(learned):
    learned.handover("install", "--agent", "claude").ok()
    event = {"session_id": "s", "cwd": str(learned.path), "tool_input": {"file_path": "timed.py"}}

    told = learned.run(
        "handover-hook", "file-touched", "--agent", "claude", "--user", stdin=json.dumps(event)
    )

    assert "Tried: Both ways." in told.stdout
    assert "timed.py: Tried: Both ways." in learned.handover("boot").stdout
    assert [one["key"] for one in learned.json("threads", "--all", "--touching", ".")["threads"]] == [
        "leeway"
    ]
    assert [one.get("commit") for one in learned.json("search", "allow")["results"]] == [learned.sha]
    assert learned.sha[:7] in learned.handover("report", "-o", "-").stdout


def test_why_knows_a_commit_again_after_a_rebase(learned):
    learned.write("timed.py", learned.read("timed.py") + "More\n")
    learned.commit_all("Go on").ok()
    learned.hand_over(open={"later": "The second line."})
    learned.switch("main")
    commit(learned, "other.py", "Move on")
    learned.git("rebase", "-q", "main", "fix")

    lines = (learned.json("why", f"timed.py:{line}")["threads"] for line in (1, 2))
    assert [[one["key"] for one in threads] for threads in lines] == [["leeway"], ["later", "leeway"]]


def test_the_story_outlives_a_squash_and_the_commits_themselves(learned):
    learned.switch("main")
    learned.paste("git merge -q --squash fix && git commit -qm 'Skew (#12)' && git branch -D fix")
    learned.paste("git reflog expire --expire=now --all && git gc -q --prune=now")
    shutil.rmtree(learned.records.path / ".git/handover/cache")

    why = learned.json("why", "timed.py:1")

    assert (why["commits"][0]["pull_request"], why["threads"][0]["lessons"][0]["text"]) == (12, "Both ways.")
    assert learned.json("thread", "leeway")["events"][0]["text"] == 'Allow for "skew"'


def test_a_session_is_asked_only_to_hand_over_and_is_found_by_why(private):
    agent = Agent(private, "claude")
    load = agent.fire(START)["hookSpecificOutput"]["additionalContext"]
    commit(private, "a.py", "No shape at all")

    reminder = agent.fire(TURN)["reason"]
    private.hand_over(open={"a": "Begun."})
    agent.fire(END)

    assert "Thread:" not in load and "Keep keys, handovers" in load and "install" not in load
    assert reminder.startswith("A handover is due: no handover records this session's commits.")
    assert [one["id"] for one in private.json("why", "a.py")["sessions"]] == ["s-1"]
    assert "The last session here" not in private.handover("boot").stdout


def test_notes_can_be_opened_by_their_paths_and_are_all_the_users(private):
    private.note("init")
    path = private.add_note("port", "It is 80.")
    private.add_note("mine", "The staging password is kept in the blue vault.", "--private")
    private.hand_over(open={"a": "The staging password is kept in the blue vault."})
    private.git("config", "user.email", "at-work@example.com")

    private.note("update", "port", "-m", "It is 8080.")

    assert "description: It is 8080." in private.read(path)
    assert "It is 80." in private.note("history", "port")
    assert private.handover("init", "--share").refused_by == ["private-text"]
    assert private.git("status", "--porcelain") == ""


def test_mcp_writes_in_the_records(private):
    with serving(private) as mcp:
        assert mcp.call("open", key="a", text="Begun.")["worktree"] == str(private.path)
        mcp.call("new", title="By MCP")

    assert (private.records.git("log", "-1", "--format=%s"), private.texts()) == (
        "handover: By MCP",
        {"a": "Begun."},
    )


def test_a_mend_for_the_records_works_from_the_work_tree(private):
    private.note("init")
    path = private.add_note("port")
    private.hand_over()
    (private.path / path).unlink()

    result = private.handover("check")
    private.paste(result.hint)

    assert result.stdout.startswith(f"{path}: error[deleted-note]")
    assert (private.errors(), private.slugs()) == ([], ["port"])


@pytest.mark.parametrize(
    "words",
    [
        "init --ci github",
        "init --style threads",
        "install --server",
        "check HEAD",
        "check --staged",
        "changes HEAD",
    ],
)
def test_what_makes_no_sense_says_so_in_a_line(private, words):
    result = private.handover(*words.split())

    assert (result.code, result.stderr.count("\n")) == (2, 2)
    assert "has no use in a private project" in result.stderr


def test_uninstall_says_where_the_data_is_and_deletes_none(private):
    private.hand_over(open={"a": "Begun."})
    private.handover("open", "b", "Unwritten.").ok()

    said = private.handover("uninstall").ok().stdout

    assert private.texts() == {"a": "Begun.", "b": "Unwritten."}
    private.paste(said.partition("for good: ")[2])
    assert private.handover("next").code == 2


def test_share_brings_the_open_threads_and_nothing_else(learned):
    learned.handover("open", "docs", "Write them.", "--next", "Begin.", "--due", "2099-01-01").ok()
    learned.hand_over("-m", "A title", "-m", "Private prose.")
    learned.handover("open", "more", "Unwritten.", "--after", "docs").ok()
    before = learned.texts()

    said = learned.handover("init", "--share").ok().stdout

    assert (learned.texts(), learned.json("status")["unwritten"]) == (before, 2)
    learned.hand_over()
    assert learned.json("thread", "more")["blocked_by"] == ["docs"]
    assert not any(word in learned.git("log", "-p") for word in ("Private prose", "leeway", "Both ways"))
    assert "A title" in learned.paste(said.partition("To read them: ")[2].partition("\n")[0]).stdout
    assert learned.handover("init", "--private").code == 2
    learned.switch("main")
    assert learned.handover("next").code == 2
    learned.handover("init", "--private").ok()
    assert learned.states()["leeway"] == "closed"


def test_share_leaves_no_other_worktrees_words_behind(private, tmp_path):
    private.commit("Begin").ok()
    private.git("worktree", "add", "-q", "../side")
    private.handover("-C", "../side", "open", "far", "Typed there.").ok()

    private.paste(private.handover("init", "--share").hint)
    private.handover("init", "--share").ok()

    assert private.texts() == {"far": "Typed there."}


def test_a_configuration_that_arrives_later_takes_no_private_word(private):
    private.hand_over(open={"a": "Written."})
    private.handover("open", "b", "Unwritten.").ok()
    private.configure("format: 1\n")

    [gate] = [gate for gate in private.json("doctor")["gates"] if gate["name"] == "private-project"]

    assert gate["detail"].startswith(".handover.yaml is in use here")
    assert private.states() == {}
    private.paste(gate["detail"].rpartition(": ")[2])
    assert private.texts() == {"a": "Written.", "b": "Unwritten."}


def test_someones_own_fields_of_the_same_names_still_open(repo):
    repo.write_handover(open={"a": "Begun."}, branch='"x"', commits="[1, 2]", files="{a: b}")
    repo.commit_all().ok()

    assert [event["kind"] for event in repo.json("thread", "a")["events"]] == ["opened"]


def test_a_handover_that_was_edited_by_hand_is_committed_with_the_next(private):
    path = private.file_of(private.hand_over(open={"a": "Begun.", "b": "Begun."}))
    text = path.read_text().replace("- `a`: Begun.\n", "")
    path.write_text(f"{text}\n## Closed threads\n\n- `a` (2026-01-05): Done.\n")

    private.hand_over()

    assert private.states() == {"a": "closed", "b": "open"}
    assert private.records.git("status", "--porcelain") == ""
