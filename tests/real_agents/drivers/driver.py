import json
import os

from harness import ROOT, need

from real_agents import offline
from real_agents.script import Call, Say, Shell, Todos

PROMPT = "Please mend the parser."
PROGRAMS = ROOT / ".tools/agents/node_modules/.bin"


class Driver:
    """
    A subclass gives `name`, `transcript_files`, `tool_name`, `variables`, `arguments`, `shell` and `todos`.
    """

    # The options that go on with the last session.
    resume = ("--continue",)
    # The seconds that the model takes for each reply.
    pause = 0

    def __init__(self, repo, home):
        need(self.program.exists(), f"{self.program.name}, which `make test-agents` installs")
        need(offline.is_possible(), "`unshare`, and leave to make user and network namespaces")
        self.repo, self.home = repo, home
        (home / "tmp").mkdir(exist_ok=True)
        # A login shell resets PATH.
        self.write(".bash_profile", f"export PATH='{os.environ['PATH']}'\n")
        self.set_up()

    @property
    def program(self):
        return PROGRAMS / self.name

    def install(self, *options):
        """Commits the agent's hooks, and does whatever else it needs to run them."""
        self.repo.handover("install", "--agent", self.name, *options).ok()
        self.repo.commit_all().ok()

    def run(self, *script, prompt=PROMPT, options=(), env=None, subagent=(), may_fail=False):
        command = self.command(prompt, options)
        return self.offline(command, env, self._replies(script), self._replies(subagent), may_fail=may_fail)

    def command(self, prompt, options):
        return [self.program, *self.arguments(prompt), *options]

    def offline(self, command, env=None, *scripts, may_fail=False):
        """Runs any command as the agent is run, such as one of the agent's own subcommands."""
        kept = {name: os.environ[name] for name in ("HOME", "PATH", "TZ", "GIT_CONFIG_NOSYSTEM")}
        common = {"LANG": "C.UTF-8", "SHELL": "/bin/bash", "TMPDIR": str(self.home / "tmp")}
        variables = kept | common | self.variables() | (env or {})
        run = offline.run(command, self.repo.path, variables, *scripts, pause=self.pause)
        assert may_fail or run.code == 0, run.output
        return run

    def until_told(self):
        """The replies between a tool's call and what the hook `turn-end` has to say of it."""
        return [Say("That is all.")]

    def until_served(self):
        """The replies before the MCP server is sure to have started."""
        return []

    def tool(self, name, /, **arguments):
        """A call of one of the MCP server's tools."""
        return Call(self.tool_name.format(name), arguments)

    def compact(self):
        """Holds a session, and has the agent compact it."""
        self.run(Shell("seq 2000"), Say("Done."))
        self.run(prompt="/compact", options=self.resume)

    def transcripts(self):
        return sorted(self.home.glob(self.transcript_files))

    def write(self, name, content):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))

    def set_up(self):
        pass

    def _replies(self, script):
        return [self._reply(step) for step in script]

    def _reply(self, step):
        if isinstance(step, Shell):
            return self.shell(step.command)
        return self.todos(step.items) if isinstance(step, Todos) else step
