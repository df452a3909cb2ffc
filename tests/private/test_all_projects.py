import shutil

import pytest
from harness import Repo
from mcp_client import serving


def project(path, *flags, origin=None):
    repo = Repo.create(path)
    if origin:
        repo.git("remote", "add", "origin", origin)
    repo.handover("init", *flags).ok()
    return repo


@pytest.fixture
def app(tmp_path):
    return project(tmp_path / "app")


@pytest.fixture
def lib(tmp_path):
    repo = project(tmp_path / "checkout", "--private", origin="git@example.com:team/Lib.git")
    repo.hand_over(open={"retry": "The quagga needs it."})
    return repo


@pytest.fixture
def nowhere(tmp_path):
    return Repo(tmp_path)


def names(repo, *flags):
    return {one["name"]: one["path"] for one in repo.json("projects", *flags)["projects"]}


def test_each_project_is_listed_once_under_a_name_of_its_own(app, lib, nowhere, tmp_path):
    namesake = project(tmp_path / "other/app")
    twin = project(tmp_path / "twin", "--private", origin="https://example.com/team/Lib")
    app.commit_all().ok()
    app.git("worktree", "add", "-q", "../side")
    side = Repo(tmp_path / "side")
    assert names(nowhere, "--forget", "app").keys() == {"app-2", "lib"}

    side.handover("boot").ok()

    assert names(nowhere) == {"app": str(app.path), "app-2": str(namesake.path), "lib": str(lib.path)}
    shutil.rmtree(lib.path)
    twin.handover("boot").ok()
    assert names(nowhere)["lib"] == str(twin.path)
    assert nowhere.handover("projects", "--forget", "../app").code == 2


def test_boot_lists_a_project_again_once_its_origin_or_the_home_has_changed(app, nowhere, tmp_path):
    app.git("remote", "add", "origin", "https://example.com/team/app")
    app.handover("boot").ok()
    project(tmp_path / "twin", origin="https://example.com/team/app")
    assert names(nowhere) == {"app": str(app.path)}

    elsewhere = {"XDG_DATA_HOME": str(tmp_path / "other-home")}
    app.handover("boot", env=elsewhere).ok()

    assert str(app.path) in nowhere.handover("projects", env=elsewhere).stdout


def test_next_and_search_work_from_any_folder(app, lib, nowhere):
    app.handover("open", "feed", "Feed the quagga.", "--priority", "low").ok()
    app.handover("open", "ship", "Ship it.", "--priority", "high").ok()
    app.handover("open", "later", "Not now.", "--waiting").ok()

    answer, found = nowhere.json("next", "--all-projects"), nowhere.json("search", "--all-projects", "quagga")

    assert [(one["project"], one["key"]) for one in answer["ready"] + answer["held"]] == [
        *(("app", "ship"), ("lib", "retry"), ("app", "feed"), ("app", "later"))
    ]
    assert sorted((one["project"], one["key"]) for one in found["results"]) == [
        ("app", "feed"),
        ("lib", "retry"),
    ]
    assert "lib:retry" in nowhere.handover("next", "--all-projects", "--limit", "2").stdout
    assert "project" not in app.json("next")["ready"][0]


@pytest.mark.parametrize("damage", ["rm -rf .git", "echo 'format: [' >.handover.yaml", "rm -rf ../app"])
def test_one_that_is_gone_or_broken_is_named_and_the_rest_are_shown(app, lib, nowhere, damage):
    app.paste(damage)

    answer, found = nowhere.json("next", "--all-projects"), nowhere.json("search", "--all-projects", "quagga")

    assert [one["key"] for one in answer["ready"]] == [one["key"] for one in found["results"]] == ["retry"]
    assert [one["message"] for one in answer["findings"]] == found["unread"]
    assert found["unread"][0].startswith("`app` is left out")


def test_a_thread_waits_for_another_projects_through_a_fold(app, lib):
    assert app.json("open", "ship", "Ship it.", "--after", "lib:retry")["blocked_by"] == ["lib:retry"]
    app.hand_over()
    lib.handover("close", "retry", "--into", "backoff").ok()
    assert [one["why"] for one in app.json("next")["held"]] == ["after"]
    assert "is in another project" in app.handover("next", "--for", "ship").stdout
    with serving(app) as mcp:
        shown = [app.handover("boot").stdout, app.handover("report", "-o", "-").stdout, str(mcp.call("next"))]
    assert all("lib:retry" in text and "quagga" not in text for text in shown)

    lib.handover("close", "backoff", "Done.").ok()

    assert [one["key"] for one in app.json("next")["ready"]] == ["ship"]
    assert app.json("next", "--for", "ship")["progress"] == {"done": 1, "total": 1}


@pytest.mark.parametrize(
    ("wait", "doubt"), [("other:retry", "no such project is known"), ("lib:rerty", "has no such thread")]
)
def test_a_wait_for_what_is_not_known_holds_and_says_so(app, lib, wait, doubt):
    assert app.handover("open", "ship", "Ship it.", "--after", wait).ok().warned_by == ["unknown-wait"]
    app.hand_over()

    assert all(doubt in app.handover(view).stdout for view in ("next", "boot"))
    assert (app.json("next")["ready"], app.json("check")["findings"]) == ([], [])
