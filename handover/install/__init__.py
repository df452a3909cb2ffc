"""The configuration and the hooks on disk."""
