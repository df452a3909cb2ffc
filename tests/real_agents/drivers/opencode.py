from real_agents.drivers.driver import Driver
from real_agents.model import URL
from real_agents.script import Call, Say


class Opencode(Driver):
    name = "opencode"
    tool_name = "handover_{}"
    transcript_files = ".local/share/opencode/opencode.db"

    def set_up(self):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{URL}/v1", "apiKey": "made-up"},
            "models": {"m": {}},
        }
        self.write(".config/opencode/opencode.json", {"model": "mock/m", "provider": {"mock": provider}})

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
