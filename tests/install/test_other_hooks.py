"""Hooks that are someone else's: they keep working, and come back as they were."""

import os
import re
import shutil

import pytest
from harness import ROOT, Repo, message, need, slow

HOOKS = ".git/hooks"
# Each refuses a message that says "forbidden", but only under its own name, and only by way of its helper.
BY_NAME = {
    "sh": '#!/bin/sh\nme=$0\n[ "${me##*/}" != commit-msg ] || exec "${me%/*}/lib/helper" "$1"\n',
    "find": '#!/bin/sh\nfind "$0.d" -type f | while read -r check; do "$check" "$1" || exit; done\n',
    "perl": "#!/usr/bin/env perl\nexec $1 . 'lib/helper', @ARGV if $0 =~ m{(.*/)commit-msg$};\n",
    "node": (
        "#!/usr/bin/env node\nif (__filename.endsWith('/commit-msg'))\n"
        "  require('child_process').execFileSync(`${__dirname}/lib/helper`, [process.argv[2]]);\n"
    ),
}
HELPER = '#!/bin/sh\n! grep -q forbidden "$1"\n'
OTHER_TOOL = '#!/bin/sh\necho other tool\nexec "${0%%/*}/%s" "$@"\n'


def script(repo, path, text):
    written = repo.write(path, text if text.startswith("#!") else f"#!/bin/sh\n{text}\n")
    written.chmod(0o750)
    return written


def files(*folders):
    """Everything but git's own records."""

    def state(path):
        content = os.readlink(path) if path.is_symlink() else path.is_file() and path.read_bytes()
        return path.lstat().st_mode, content

    own = r"/\.git/(objects|refs|logs|index|[A-Z_]+$)|/\.handover\.yaml$"
    paths = (path for folder in folders for path in folder.rglob("*"))
    return {path: state(path) for path in paths if not re.search(own, path.as_posix())}


def refusing_hook(repo, folder=HOOKS, language="sh"):
    need(shutil.which(language), language)
    script(repo, f"{folder}/commit-msg", BY_NAME[language])
    script(repo, f"{folder}/lib/helper", HELPER)
    script(repo, f"{folder}/commit-msg.d/helper", HELPER)


def assert_both_refuse(repo, **options):
    assert repo.commit(message("forbidden"), **options).code == 1
    assert "subject-shape" in repo.commit("No shape", **options).refused_by
    repo.commit(**options).ok()


def install_twice(repo, *flags):
    repo.handover("install", *flags).ok()
    once = files(repo.path.parent)
    repo.handover("install", *flags).ok()
    assert {path: state for path, state in files(repo.path.parent).items() if "cache" not in path.parts} == {
        path: state for path, state in once.items() if "cache" not in path.parts
    }


@pytest.fixture
def bare(plain):
    """The configuration is committed, and no hook is installed."""
    plain.configure("format: 1\n")
    return plain


@pytest.mark.parametrize("language", ["perl", *slow("sh", "node", "find")])
def test_a_hook_keeps_its_name_and_its_helpers(bare, language):
    refusing_hook(bare, language=language)
    before = files(bare.path)

    install_twice(bare)

    assert_both_refuse(bare)
    bare.handover("uninstall").ok()
    assert files(bare.path) == before


@pytest.mark.parametrize("link", slow("relative", "absolute", "hard"))
def test_one_program_under_several_names(bare, link):
    said = 'echo "${0##*/} $#"; [ "${0##*/}" != pre-push ] || cut -d " " -f 1'
    program = script(bare, f"{HOOKS}/pre-commit", said)
    for path in map(program.with_name, ("commit-msg", "post-commit", "pre-push")):
        if link == "hard":
            path.hardlink_to(program)
        else:
            path.symlink_to(program if link == "absolute" else program.name)
    server = Repo.create(bare.path.parent / "server.git", "--bare")
    before = files(bare.path)

    install_twice(bare)

    assert bare.commit().ok().stderr == "pre-commit 0\ncommit-msg 1\npost-commit 0\n"
    assert bare.git("push", "-q", str(server.path), "main") == "pre-push 2\nrefs/heads/main"
    assert "subject-shape" in bare.commit("No shape").refused_by
    bare.handover("uninstall").ok()
    assert files(bare.path) == before
    assert program.with_name("commit-msg").samefile(program)


# Stand-ins for `ln`: a file system with no links, and Git for Windows, whose symbolic links are copies.
LN = {
    "none": "exit 1",
    "hard": 'case $1 in -s*) exec cp -R "$2" "$3" ;; esac; exec /bin/ln "$@"',
    "all": 'exec /bin/ln "$@"',
}


@pytest.mark.parametrize("links", slow("none", "hard", "all"))
def test_a_kept_hook_sees_its_folder_as_it_is_now(bare, links):
    body = 'cd "${0%/*}" && echo ran >>log && cat ../../.handover.yaml && [ ! -e stop ] && [ ! -e lib/stop ]'
    script(bare, f"{HOOKS}/pre-commit", body)
    script(bare, f"{HOOKS}/lib/helper", HELPER)
    env = {"PATH": f"{script(bare, '../bin/ln', LN[links]).parent}{os.pathsep}{os.environ['PATH']}"}
    before = files(bare.path)
    bare.handover("install").ok()

    assert bare.commit(env=env).ok().stderr == "format: 1\n"
    for name, mode in (("stop", 0o644), ("lib/stop", 0o755)):
        stop = bare.write(f"{HOOKS}/{name}", "")
        stop.chmod(mode)
        assert bare.commit(env=env).code == 1
        stop.unlink()
    bare.commit(env=env).ok()
    assert bare.read(f"{HOOKS}/log") == "ran\n" * 4
    assert [path.name for path in bare.path.glob(".git/hooks.*")] == ["hooks.handover-mirror"]
    script(bare, "edited", "echo edited").replace(bare.path / HOOKS / "pre-commit.before-handover")
    assert bare.commit(env=env).ok().stderr == "edited\n"

    script(bare, f"{HOOKS}/pre-commit.before-handover", body)
    (bare.path / HOOKS / "log").unlink()
    bare.handover("uninstall").ok()
    assert files(bare.path) == before


@pytest.mark.slow
def test_a_kept_hook_that_is_switched_off_stays_off(bare):
    script(bare, f"{HOOKS}/pre-commit", "exit 1").chmod(0o644)

    bare.handover("install").ok()

    bare.commit().ok()


@pytest.mark.slow
def test_runs_at_the_same_time_each_see_the_whole_folder(bare):
    script(
        bare, f"{HOOKS}/pre-commit", 'cd "${0%/*}" && for _ in 1 2 3 4 5; do cat a b c || exit; done; exit 7'
    )
    for name in "abc":
        bare.write(f"{HOOKS}/{name}", name)
    bare.handover("install").ok()
    race = f'for _ in 1 2 3 4; do echo "$({HOOKS}/pre-commit; echo $?)" & done; wait; rm -r {HOOKS}.*\n'

    assert bare.paste(race * 10).output == ("abc" * 5 + "7\n") * 40


@pytest.mark.slow
def test_a_servers_own_hook_still_gets_the_refs(repo, server):
    script(server, "hooks/pre-receive", '[ "${0##*/}" != pre-receive ] || ! grep -q forbidden')
    before = files(server.path / "hooks")
    server.handover("install", "--server").ok()

    assert repo.run("git", "push", "origin", "main:forbidden").code == 1
    repo.git("push", "origin", "main:allowed")
    repo.commit("No shape", verify=False)
    assert "subject-shape" in repo.run("git", "push", "--no-verify").refused_by
    server.handover("uninstall").ok()
    assert (files(server.path / "hooks"), list(server.path.glob("hooks.*"))) == (before, [])


@pytest.mark.slow
def test_a_later_link_to_our_hook_is_a_gate_too(repo):
    (repo.path / HOOKS / "prepare-commit-msg").symlink_to("commit-msg")

    assert "subject-shape" in repo.commit("No shape", verify=False).refused_by


def move_aside(repo, aside):
    """As another tool does when it installs its own hook."""
    target = repo.path / HOOKS / aside
    target.parent.mkdir(exist_ok=True)
    (repo.path / HOOKS / "commit-msg").replace(target)
    script(repo, f"{HOOKS}/commit-msg", OTHER_TOOL % aside)


@pytest.mark.slow
@pytest.mark.parametrize("aside", ["commit-msg.old", "old-hooks/commit-msg"])
def test_another_tool_moves_our_hook_and_calls_it(bare, aside):
    refusing_hook(bare)
    own = bare.read(f"{HOOKS}/commit-msg")
    bare.handover("install").ok()
    move_aside(bare, aside)
    assert bare.commit(message("forbidden")).code == 1

    install_twice(bare)

    assert_both_refuse(bare)
    assert bare.commit().ok().stderr == "other tool\n"
    bare.handover("uninstall").ok()
    assert (bare.read(f"{HOOKS}/commit-msg"), bare.read(f"{HOOKS}/{aside}")) == (OTHER_TOOL % aside, own)
    assert not list(bare.path.glob(".git/**/*handover*"))


@pytest.mark.parametrize("aside", ["commit-msg.old", *slow("old-hooks/commit-msg")])
@pytest.mark.parametrize("folder", ["${0%/*}", *slow(HOOKS)])
def test_a_hook_of_ours_that_another_of_ours_reaches_judges_nothing_twice(bare, aside, folder):
    bare.configure("rules: {subject-shape: warning}\n")
    bare.git("add", ".")
    bare.handover("install").ok()
    move_aside(bare, aside)
    script(bare, f"{HOOKS}/commit-msg", f'exec "{folder}/{aside}" "$@"')
    no_shape = message(subject="No shape")
    assert bare.commit(no_shape).ok().stderr.count("[subject-shape]") == 1

    bare.handover("install").ok()

    assert bare.commit(no_shape).ok().stderr.count("[subject-shape]") == 1


@pytest.mark.parametrize("installed_again", slow(False, True))
def test_another_tool_that_we_kept_installs_itself_over_us(bare, installed_again):
    # By its full path, so that each call reaches the same two files.
    tool = '#!/bin/sh\nold=.git/hooks/commit-msg.old\n[ ${#DEPTH} -lt 9 ] && DEPTH=x$DEPTH $old "$@"\n'
    script(bare, f"{HOOKS}/commit-msg", tool)
    bare.handover("install").ok()
    move_aside(bare, "commit-msg.old")
    script(bare, f"{HOOKS}/commit-msg", tool)
    if installed_again:
        install_twice(bare)

    bare.commit().ok()
    assert "subject-shape" in bare.commit("No shape").refused_by
    bare.handover("uninstall").ok()
    bare.commit("No shape").ok()
    assert bare.read(f"{HOOKS}/commit-msg") == tool


@pytest.mark.slow
def test_a_hook_that_overwrote_ours_never_costs_the_kept_one(bare):
    script(bare, f"{HOOKS}/pre-commit", "echo first")
    bare.handover("install").ok()
    script(bare, f"{HOOKS}/pre-commit", "echo second")
    before = files(bare.path)

    refused = bare.handover("install")

    assert (refused.code, files(bare.path)) == (2, before)
    bare.paste(refused.output.partition("then: ")[2])
    assert bare.commit().ok().stderr == "second\n"


@pytest.mark.slow
@pytest.mark.parametrize("how", ["global", "local", "link"])
def test_a_folder_that_repositories_share_is_changed_only_when_asked(bare, how):
    other, folder = bare.clone("other", install=False), bare.path.parent / "shared"
    refusing_hook(bare, folder)
    for repo in (bare, other):
        if how == "link":
            shutil.rmtree(repo.path / HOOKS)
            (repo.path / HOOKS).symlink_to(folder)
        else:
            repo.git("config", f"--{how}", "core.hooksPath", str(folder))
    before, in_folder = files(bare.path.parent), files(folder)

    declined = bare.handover("init")

    assert (declined.code, files(folder)) == (1, in_folder)
    bare.paste(declined.hint)
    install_twice(other)
    assert "handover uninstall --shared" in bare.handover("uninstall").ok().stdout
    assert_both_refuse(other)
    other.handover("uninstall", "--shared").ok()
    assert files(bare.path.parent) == before


@pytest.mark.parametrize("how", slow("setting", "link"))
def test_tracked_hooks_are_changed_only_when_asked_and_hold_no_local_path(bare, how):
    def use_the_tracked_hooks(repo):
        if how == "link":
            shutil.rmtree(repo.path / HOOKS)
            (repo.path / HOOKS).symlink_to("../.githooks")
        else:
            repo.git("config", "core.hooksPath", ".githooks")

    refusing_hook(bare, ".githooks")
    above = "../.." if how == "link" else ".."
    script(bare, ".githooks/pre-commit", f'cd "${{0%/*}}/{above}" && [ -e .handover.yaml ]')
    bare.commit_all().ok()
    use_the_tracked_hooks(bare)
    before = files(bare.path)

    declined = bare.handover("install")

    assert (declined.code, bare.git("status", "--porcelain")) == (1, "")
    bare.paste(declined.hint)
    assert_both_refuse(bare)
    bare.commit_all().ok()
    assert bare.run("git", "grep", "-F", "-e", str(ROOT), "-e", str(bare.path), "HEAD").code == 1

    teammate = bare.clone("teammate", install=False)
    use_the_tracked_hooks(teammate)
    cloned = files(teammate.path)
    install_twice(teammate)
    assert_both_refuse(teammate, env={"PATH": f"{os.path.dirname(shutil.which('git'))}:/usr/bin:/bin"})
    teammate.handover("uninstall").ok()
    assert files(teammate.path) == cloned

    bare.handover("uninstall", "--shared").ok()
    assert files(bare.path) == before


@pytest.mark.parametrize("folder", slow(HOOKS, ".githooks", "../shared"))
@pytest.mark.parametrize("upgraded", [False, True])
def test_the_releases_hooks_work_upgrade_and_go(release, bare, folder, upgraded):
    script(bare, f"{folder}/commit-msg", HELPER)
    bare.commit_all().ok()
    bare.git("config", "--global", "core.hooksPath", folder.replace("..", str(bare.path.parent)))
    before = files(bare.path.parent)
    release.on(bare).handover("install").ok()
    flags = [] if folder == HOOKS else ["--shared"]

    if upgraded:
        assert ("To update them" in bare.handover("install").stdout) == (folder != HOOKS)
        install_twice(bare, *flags)
        assert str(release.scripts) not in bare.read(f"{folder}/commit-msg")

    assert_both_refuse(bare)
    bare.handover("uninstall", *flags).ok()
    assert files(bare.path.parent) == before
