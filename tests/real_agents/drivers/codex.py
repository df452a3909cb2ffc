import json
import sys
from pathlib import Path

from real_agents.drivers.driver import PROGRAMS, Driver
from real_agents.model import URL
from real_agents.script import Call, Say


class Codex(Driver):
    """The project is trusted. Its hooks are not, until `install` or `trust_hooks` is called."""

    name = "codex"
    transcript_files = ".codex/sessions/*/*/*/rollout-*.jsonl"
    resume = ("resume", "--last")
    sandbox = "danger-full-access"

    def set_up(self):
        self.write(
            ".codex/config.toml",
            f"""
model = "mock"
model_provider = "mock"
tools.update_plan.enabled = true
# The scratch home is under the temporary folder, which the sandbox would leave writable.
sandbox_workspace_write.exclude_slash_tmp = true

[model_providers.mock]
name = "mock"
base_url = "{URL}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"

[projects."{self.repo.path}"]
trust_level = "trusted"
""",
        )

    def install(self, *options):
        super().install(*options)
        self.trust_hooks()

    def until_served(self):
        """It waits only briefly for a server that is not `required`."""
        return [self.shell("sleep 8")]

    def tool(self, name, /, **arguments):
        return Call(name, arguments, "mcp__handover")

    def compact(self):
        self.run(Say("Done.", tokens=10**6))
        self.run(Say("A summary."), Say("Done."), options=self.resume)

    def trust_hooks(self):
        """Does what a person does in `/hooks`, with the hashes that Codex itself gives."""
        lister = Path(__file__).with_name("codex_hooks.py")
        hooks = json.loads(self.offline([sys.executable, lister, PROGRAMS / self.name]).output)
        with (self.home / ".codex/config.toml").open("a") as settings:
            for hook in (hook for hook in hooks if hook["trustStatus"] != "trusted"):
                settings.write(f'\n[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n')

    def variables(self):
        return {"MOCK_KEY": "made-up"}

    def command(self, prompt, options):
        return [PROGRAMS / self.name, "exec", "--sandbox", self.sandbox, *options, prompt]

    def shell(self, command):
        return Call("exec_command", {"cmd": command, "yield_time_ms": 30000})

    def todos(self, items):
        return Call("update_plan", {"plan": [{"step": text, "status": s} for text, s in items.items()]})
