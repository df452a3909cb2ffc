import os
import shutil
import signal

import pytest
from harness import Repo, slow
from machines import Machine, play


@pytest.fixture
def upstream(plain):
    plain.commit("Begin").ok()
    return plain


@pytest.fixture
def remote(tmp_path):
    return Repo.create(tmp_path / "mine.git", "--bare", "--object-format=sha1")


@pytest.fixture
def desk(upstream):
    return Machine(upstream, "desk")


@pytest.fixture
def laptop(upstream):
    return Machine(upstream, "laptop")


def sync(machine, remote):
    return machine.json("sync", remote.path)


def hook(remote, script):
    remote.write("hooks/pre-receive", f"#!/bin/sh\n{script}\n").chmod(0o755)


def test_a_second_machine_needs_only_init_and_sync(desk, laptop, remote):
    desk.note("init")
    desk.add_note("port", "It is 8080.")
    desk.add_note("mine", "A zebra.", "--private")
    desk.hand_over(open={"a": "Begun."})
    desk.handover("open", "b", "Unwritten.").ok()

    sent, received = sync(desk, remote), sync(laptop, remote)

    assert [(one["sent"], one["received"]) for one in (sent, received)] == [(1, 0), (0, 1)]
    assert "1 unwritten change" in sent["remarks"][0]
    assert (laptop.texts(), laptop.slugs()) == ({"a": "Begun."}, ["port"])
    assert "zebra" not in remote.git("log", "--all", "-p")
    assert laptop.json("sync")["url"] == str(remote.path)


def test_a_contribution_over_three_sessions_and_two_homes_leaves_no_trace(upstream, desk, laptop, remote):
    for number, machine in enumerate((desk, laptop, desk)):
        sync(machine, remote)
        machine.paste("git fetch -q && git checkout -q -B fix $(git rev-parse -q --verify origin/fix)")
        machine.write("fix.py", f"step = {number}\n")
        machine.commit_all(f"Take step {number}").ok()
        machine.hand_over(open={"quagga": f"Step {number} is done."})
        machine.git("push", "-q", "origin", "fix")
        sync(machine, remote)

    assert sum(event["kind"] == "commit" for event in desk.json("thread", "quagga")["events"]) == 3
    for repo in (upstream, desk, laptop):
        hooks = [path.name for path in (repo.path / ".git/hooks").iterdir() if path.suffix != ".sample"]
        objects = repo.git("cat-file", "--batch-all-objects", "--batch").lower()
        assert (repo.git("status", "--porcelain", "--ignored"), hooks) == ("", [])
        assert set(repo.git("for-each-ref", "--format=%(refname:lstrip=-1)").split()) <= {
            "main",
            "fix",
            "HEAD",
        }
        assert "take step" in objects and not any(
            word in objects for word in ("handover", "quagga", "thread")
        )


def test_boot_tells_of_handovers_that_were_never_synced(desk, remote):
    desk.hand_over()
    assert "Never synced from this machine: 1 handover." in desk.handover("boot").stdout
    sync(desk, remote)
    load = desk.handover("boot").stdout
    assert "Never synced" not in load and "Another machine may have newer" in load
    assert desk.json("new")["remarks"] == ["to send it to your other machines: handover sync"]
    assert "Never synced from this machine: 1 handover. Run `handover sync`" in desk.handover("boot").stdout


def test_one_remote_serves_several_projects(desk, remote, tmp_path):
    other = Repo.create(tmp_path / "other")
    other.commit("Another beginning").ok()
    other.handover("init", "--private").ok()
    for project, key in ((desk, "a"), (other, "b")):
        project.hand_over(open={key: "Begun."})

    branches = [sync(project, remote)["branch"] for project in (desk, other, desk)]

    assert branches[1] == f"commit-{other.head[:16]}"
    assert remote.git("branch", "--format=%(refname:short)").split() == sorted(set(branches))
    assert (desk.states(), other.states()) == ({"a": "open"}, {"b": "open"})


def test_what_two_machines_changed_keeps_both_texts(desk, laptop, remote):
    desk.note("init")
    desk.add_note("port", "It is 80.", "--text", "Ask first.")
    desk.hand_over(open={"a": "Begun."})
    for machine in (desk, laptop):
        sync(machine, remote)
    for machine, word, setting in ((desk, "quagga", "remind_after: 3"), (laptop, "okapi", "recall: false")):
        machine.note(
            "update", "port", "-m", f"It is the {word}'s.", "--text", f"Ask the {word}.", "--tag", word
        )
        machine.hand_over(open={"a": f"Ask the {word}."})
        machine.records.write(".handover.yaml", machine.records.read(".handover.yaml") + f"{setting}\n")

    for machine in (desk, laptop, desk):
        sync(machine, remote)

    [note] = desk.json("note", "list")["notes"]
    assert (note["description"], note["tags"]) == ("It is the okapi's.", ["okapi", "quagga"])
    for text in ("Ask the quagga.", "Ask the okapi."):
        assert text in desk.note("show", "port") and text in desk.texts()["a"]
    assert "It is the quagga's." in desk.note("show", "port")
    assert all(name in desk.records.read(".handover.yaml") for name in ("remind_after", "recall", "memory"))
    assert len(desk.json("status")["heads"]) == 1
    assert desk.json("note", "lint")["findings"] == []


def test_a_note_that_came_as_another_went_is_not_taken_for_it(desk, laptop, remote):
    desk.note("init")
    desk.add_note("port", "It is 80.")
    for machine in (desk, laptop):
        sync(machine, remote)
    laptop.note("archive", "port")
    laptop.add_note("db", "It is 16.")
    desk.note("update", "port", "-m", "It is 90.")

    for machine in (laptop, desk):
        sync(machine, remote)

    notes = {note["slug"]: note["description"] for note in desk.json("note", "list")["notes"]}
    assert notes == {"port": "It is 90.", "db": "It is 16."}


def test_notes_have_one_folder_on_every_machine(private):
    assert "no use in a private project" in private.handover("note", "init", "--directory", "notes").stderr


def test_a_project_that_gets_its_own_origin_syncs_apart_from_its_starter(desk, laptop, remote):
    sync(desk, remote)
    desk.git("remote", "set-url", "origin", "https://example.com/me/one")
    desk.hand_over(open={"a": "Only here."})

    assert "origin has changed" in sync(desk, remote)["remarks"][0]
    assert sync(laptop, remote)["received"] == 0
    laptop.git("remote", "set-url", "origin", "git@example.com:me/one.git")
    assert sync(laptop, remote)["received"] == 1


def test_another_clone_of_the_project_and_its_remotes_are_refused(upstream, remote):
    one, two = (upstream.clone(name, install=False) for name in ("one", "two"))
    one.git("remote", "add", "fork", str(remote.path))
    for clone in (one, two):
        clone.handover("init", "--private").ok()

    for url in (remote.path, one.path):
        assert two.handover("sync", url).refused_by == ["own-remote"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_no_word_is_lost_in_any_order(desk, laptop, remote, seed):
    play([desk, laptop], str(remote.path), seed, 30)


@pytest.mark.parametrize(
    "url",
    [
        "origin",
        "https://kim:pw@Example.com/Team/app.git/",
        "ssh://git@example.com:22/team/app",
        "ex:team/app",
        ".",
        ".git",
    ],
)
def test_the_projects_own_remotes_are_refused(private, url):
    private.git("remote", "add", "origin", "https://example.com/me/fork")
    private.git("remote", "add", "team", "git@example.com:team/app.git")
    private.git("config", "url.git@example.com:.insteadOf", "ex:")

    assert private.handover("sync", url).refused_by == ["own-remote"]
    assert "no remote is known" in private.handover("sync").stderr


def test_a_remote_that_is_away_is_named_and_the_next_run_finishes(desk, remote):
    desk.hand_over(open={"a": "Begun."})
    away = remote.path.rename(remote.path.with_name("away"))

    result = desk.handover("sync", remote.path)
    away.rename(remote.path)

    assert (result.code, f"can't fetch from {remote.path}" in result.stderr) == (2, True)
    desk.paste(result.hint)
    assert "Begun." in remote.git("log", "--all", "-p")
    assert desk.handover("sync", "/no/such/place").code == 2
    assert desk.json("sync")["url"] == str(remote.path)


def test_a_remote_with_another_hash_gets_a_mend_that_works(desk, tmp_path):
    remote = Repo.create(tmp_path / "new.git", "--bare", "--object-format=sha256")
    desk.hand_over(open={"a": "Begun."})

    assert "sent 1" in desk.paste(desk.handover("sync", remote.path).hint).stdout.lower()


def test_a_refusal_is_passed_on_without_the_password(desk, remote):
    desk.hand_over()
    url = "https://kim:hunter%402@example.invalid/mine.git"
    desk.git("config", "--global", f"url.{remote.path}.insteadOf", url)
    hook(remote, f"echo 'The quota of {url} is used up, hunter@2.' >&2; exit 1")

    refused = desk.handover("sync", url)
    hook(remote, "exit 0")
    done = desk.handover("sync").ok()

    assert (refused.code, "refused the push" in refused.stderr, "The quota" in refused.stderr) == (
        2,
        True,
        True,
    )
    assert "sent 1" in done.stdout
    assert "hunter" not in refused.output + done.output + desk.handover("sync", "--json").output


def test_a_remote_that_moves_during_the_push_is_merged_again(desk, laptop, remote, tmp_path):
    laptop.hand_over(open={"b": "From the laptop."})
    staging = Repo.create(tmp_path / "staging.git", "--bare", "--object-format=sha1")
    branch = sync(laptop, staging)["branch"]
    desk.hand_over(open={"a": "From the desk."})
    outside = "env -u GIT_QUARANTINE_PATH -u GIT_OBJECT_DIRECTORY -u GIT_ALTERNATE_OBJECT_DIRECTORIES"
    hook(remote, f'rm "$0"; {outside} git fetch -q {staging.path} {branch}:{branch}')

    answer = sync(desk, remote)

    assert (answer["received"], desk.states()) == (1, {"a": "open", "b": "open"})
    assert remote.git("rev-parse", branch) == desk.records.head


@pytest.mark.parametrize(
    "step", ["reset --quiet --hard", *slow("commit --quiet", "fetch", "read-tree", "add --sparse", "push")]
)
def test_after_a_kill_nothing_is_lost_and_the_next_run_finishes(desk, laptop, remote, tmp_path, step):
    for machine, key in ((laptop, "b"), (desk, "a")):
        machine.note("init")
        machine.hand_over(open={key: "Begun."})
        machine.add_note(f"note-{key}")
    sync(laptop, remote)
    records, git = desk.records.path, shutil.which("git")
    # It dies with git's lock taken and, in a checkout, with half of the files written.
    half = f'{git} -C "$2" checkout -q "$6" -- handovers; {git} -C "$2" reset -q' if "reset" in step else ":"
    killer = f'case "$*" in *" {step} "*) {half}; : >{records}/.git/index.lock; kill -9 $PPID; exit 1;; esac'
    (folder := tmp_path / "bin").mkdir()
    (folder / "git").write_text(f'#!/bin/sh\n{killer}\nexec {git} "$@"\n')
    (folder / "git").chmod(0o755)

    killed = desk.run("handover", "sync", str(remote.path), env={"PATH": f"{folder}:{os.environ['PATH']}"})

    assert killed.code == -signal.SIGKILL
    assert desk.texts()["a"] == "Begun."
    if "reset" in step:
        desk.hand_over(open={"c": "Meanwhile."})
    for machine in (desk, laptop):
        sync(machine, remote)
    assert {"a", "b"} <= laptop.states().keys() == desk.states().keys()
    assert sorted(laptop.slugs()) == ["note-a", "note-b"]
    assert (desk.errors(), desk.records.git("status", "--porcelain")) == ([], "")
    assert "Meanwhile" not in laptop.json("show", desk.json("log")["handovers"][-1]["id"])["markdown"]


def test_a_secret_that_was_edited_into_a_note_is_not_pushed(desk, remote):
    desk.note("init")
    path = desk.add_note("key")
    desk.write(path, desk.read(path) + f"ghp_{'a1B2c3' * 6}\n")

    assert desk.handover("sync", remote.path).refused_by == ["likely-secret"]
    assert remote.git("for-each-ref") == ""


def test_an_ordinary_project_has_nothing_to_sync(repo, remote):
    assert repo.handover("sync", remote.path).hint == "git push"
