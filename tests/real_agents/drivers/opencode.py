from real_agents.drivers.driver import PROGRAMS, Driver
from real_agents.model import URL
from real_agents.script import Call, Code, Say


class Opencode(Driver):
    name = "opencode"
    # Both versions claim the name `opencode` among the programs.
    program = PROGRAMS.parent / "opencode-ai/bin/opencode.exe"
    tool_name = "handover_{}"
    transcript_files = ".local/share/opencode/opencode.db"
    settings = ()

    def set_up(self):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{URL}/v1", "apiKey": "made-up"},
            "models": {"m": {}},
        }
        settings = {"model": "mock/m", "provider": {"mock": provider}, **dict(self.settings)}
        self.write(".config/opencode/opencode.json", settings)

    def variables(self):
        return {
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
            # With a plugin it tries to install a package, and would wait a minute for the network.
            "npm_config_offline": "true",
        }

    def arguments(self, prompt):
        return ["run", "--title", "A test", *prompt.split()]

    def until_told(self):
        """`opencode run` takes no further turn, so the plugin adds to the tool's result."""
        return []

    def compact(self):
        path = self.home / ".config/opencode/opencode.json"
        self.write(
            path, path.read_text().replace('"m": {}', '"m": {"limit": {"context": 90000, "output": 900}}')
        )
        self.run(Say("Done.", tokens=10**6))

    def shell(self, command):
        return Call("bash", {"command": command})

    def todos(self, items):
        todos = [{"content": text, "status": status, "priority": "medium"} for text, status in items.items()]
        return Call("todowrite", {"todos": todos})

    def delegate(self, prompt):
        """The subagent plays the replies that follow, up to a text."""
        return Call("task", {"subagent_type": "general", "description": "Help", "prompt": prompt})


class Opencode2(Opencode):
    program = PROGRAMS / "opencode2"
    settings = (("experimental", {"todo": True}),)

    def arguments(self, prompt):
        # Otherwise it leaves the session to a service, which is killed with the namespace.
        return [*super().arguments(prompt), "--standalone"]

    def until_served(self):
        return [self.shell("sleep 5")]

    def compact(self):
        """It compacts before the next prompt, and refuses a summary with none of its headings."""
        super().compact()
        self.run(Say("## Objective\nSide work."), Say("Done."), options=self.resume)

    def tool(self, name, /, **arguments):
        """The model calls MCP tools from a script."""
        return Call("execute", {"code": Code(f"return await tools.handover.{name}({{}})", arguments)})

    def shell(self, command):
        return Call("shell", {"command": command})

    def delegate(self, prompt):
        return Call("subagent", {"agent": "general", "description": "Help", "prompt": prompt})
