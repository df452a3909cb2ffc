"""Bringing lessons and notes back where a file is concerned."""
