from real_agents.drivers.driver import Driver
from real_agents.model import URL
from real_agents.script import Call


class Claude(Driver):
    name = "claude"
    tool_name = "mcp__handover__{}"
    transcript_files = ".claude/projects/*/*.jsonl"

    def variables(self):
        return {
            "ANTHROPIC_BASE_URL": URL,
            "ANTHROPIC_API_KEY": "made-up",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "ENABLE_TOOL_SEARCH": "false",
            "CLAUDE_CODE_ENABLE_TODO_TOOLS": "1",
            # "true" gives TaskCreate and TaskUpdate in place of TodoWrite.
            "CLAUDE_CODE_ENABLE_TASKS": "false",
        }

    def arguments(self, prompt):
        return ["-p", prompt, "--allowedTools", "Bash,mcp__handover"]

    def shell(self, command):
        return Call("Bash", {"command": command})

    def todos(self, items):
        todos = [{"content": text, "status": status, "activeForm": text} for text, status in items.items()]
        return Call("TodoWrite", {"todos": todos})
