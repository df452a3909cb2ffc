"""The hooks that coding agents run at the start and end of a session, and after each turn."""
