"""The MCP server: a second front end, which gives agents the values that `--json` prints."""
