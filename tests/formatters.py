"""Real formatters, run over a work tree as a project's own hooks would run them."""

import shutil

from harness import need, node_module

FORMATTERS = ("prettier", "prettier-wrapping", "markdownlint", "mdformat", "mdformat-wrapping")


def _node(repo, script, *words):
    package, _, path = script.partition("/")
    return repo.run(need(shutil.which("node"), "node"), str(node_module(package) / path), *words)


def prettier(repo, *words):
    return _node(repo, "prettier/bin/prettier.cjs", *words)


def reformat(repo, formatter):
    markdown = [str(path) for path in repo.path.rglob("*.md")]
    if formatter == "markdownlint":
        # With bullets that aren't ours. What it can't fix makes it exit 1.
        rules = repo.write(".git/markdownlint.json", '{"ul-style": {"style": "asterisk"}}')
        assert _node(repo, "markdownlint-cli/markdownlint.js", "--fix", "-c", str(rules), *markdown).code < 2
    elif formatter == "plain-mdformat":
        repo.run("mdformat", "--no-extensions", *markdown).ok()
    elif formatter.startswith("mdformat"):
        repo.run("mdformat", *["--wrap=30"] * formatter.endswith("wrapping"), *markdown).ok()
    else:
        wrapping = ["--prose-wrap=always", "--print-width=30"] * formatter.endswith("wrapping")
        prettier(repo, "--write", *wrapping, ".").ok()
