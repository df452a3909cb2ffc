"""Threads that only an idle branch knows."""

import time

import pytest
from harness import message, slow

pytestmark = pytest.mark.usefixtures("quick_setup")


def days_ago(days):
    return {"GIT_COMMITTER_DATE": f"{int(time.time()) - days * 86400} +0000"}


def abandon(repo, branch, keys, days=45, start="main"):
    repo.switch("-c", branch, start)
    repo.work(keys, env=days_ago(days))
    repo.switch("main")


def unmerged(repo):
    return [(found["key"], found["branch"]) for found in repo.json("status")["unmerged"]]


def test_status_and_new_mention_it_until_the_hint_is_followed(repo):
    repo.work("shared")
    abandon(repo, "it's-old", "lost, shared")
    abandon(repo, "recent", "busy", days=29)

    status = repo.json("status")
    [remark] = [line for line in repo.json("new")["remarks"] if "idle" in line]

    assert status["unmerged"] == [{"key": "lost", "branch": "it's-old", "idle_days": 45}]
    assert status["findings"] == []
    assert remark in repo.handover("status").ok().stdout
    assert "idle" not in repo.paste(remark.partition(" run ")[2]).output
    assert repo.texts()["lost"] == "Begun on it's-old."
    assert unmerged(repo) == []


@pytest.mark.parametrize("how", ["squash", *slow("pick", "merge")])
def test_a_branch_that_has_landed_is_not_mentioned(repo, how):
    abandon(repo, "topic", "a")
    repo.work("other")
    assert unmerged(repo) == [("a", "topic")]

    if how == "squash":
        repo.git("merge", "--squash", "topic")
        repo.commit(message("a")).ok()
    else:
        repo.git(*{"pick": ["cherry-pick"], "merge": ["merge", "--no-edit"]}[how], "topic")

    assert unmerged(repo) == []


@pytest.mark.slow
def test_only_the_default_branch_is_told_and_the_setting_says_when(repo):
    abandon(repo, "topic", "a", days=7)
    assert unmerged(repo) == []
    repo.configure("default_branch: main\nstale_after_days: 7\n")
    assert unmerged(repo) == [("a", "topic")]
    repo.switch("-c", "other")
    assert unmerged(repo) == []


@pytest.mark.slow
def test_a_key_in_an_earlier_handover_of_a_remote_branch(repo, server):
    repo.switch("-c", "topic")
    repo.write_handover(open={"listed": "No commit names it."})
    repo.commit_all(verify=False).ok()
    repo.work("none", env=days_ago(45))
    repo.git("push", "--no-verify", "origin", "topic")
    repo.git("remote", "set-head", "origin", "topic")
    repo.work("none")
    repo.switch("main")
    assert unmerged(repo) == []

    repo.git("branch", "-D", "topic")

    assert unmerged(repo) == [("listed", "origin/topic")]


@pytest.mark.slow
def test_a_long_list_is_cut_and_has_the_latest_first(repo):
    abandon(repo, "older", "a, b, c, d, e, f", days=90)
    abandon(repo, "stacked", "z", start="older")
    abandon(repo, "latest", "y", days=31)

    shown = repo.handover("status").stdout

    assert unmerged(repo) == [("y", "latest"), *((key, "stacked") for key in "abcdefz")]
    assert shown.count("is only on") == 5
    assert "and 3 more on idle branches: handover threads --branches" in shown


@pytest.mark.slow
def test_the_cache_hides_nothing_once_the_default_branch_is_reset(repo):
    repo.work("a", env=days_ago(45))
    repo.git("branch", "topic")
    repo.work("none")
    assert unmerged(repo) == []

    repo.git("reset", "--hard", "HEAD~2")

    assert unmerged(repo) == [("a", "topic")]


@pytest.mark.slow
def test_a_damaged_branch_stops_nothing(repo):
    repo.write(".git/refs/heads/damaged", "1" * 40 + "\n")

    assert unmerged(repo) == []
    assert repo.json("new")["ok"]


@pytest.mark.slow
def test_more_branches_start_no_more_processes_and_a_second_run_walks_none(repo, tmp_path):
    def commands():
        trace = tmp_path / "trace"
        trace.write_text("")
        found = repo.json("status", env={"GIT_TRACE": str(trace)})["unmerged"]
        return len(found), trace.read_text().count("built-in: git "), trace.read_text().count("git log ")

    abandon(repo, "topic", "a")
    _, processes, walks = commands()
    when = days_ago(45)["GIT_COMMITTER_DATE"]
    stream = "".join(
        f"commit refs/heads/b{n}\ncommitter T <t@example.com> {when}\n"
        f"data <<END\n{message(f'k{n}')}END\nfrom refs/heads/main\n"
        for n in range(1000)
    )
    repo.git("fast-import", "--quiet", stdin=stream)

    found, cold, _ = commands()
    assert (found, cold <= processes, walks > 1) == (1001, True, True)
    assert commands()[::2] == (1001, 1)
