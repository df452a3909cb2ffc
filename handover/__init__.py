"""Never lose a thread of work between sessions."""

__version__ = "0.4.0"
