"""Turning a hand-kept Markdown file into a draft handover."""
