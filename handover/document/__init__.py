"""A handover's text: reading it, and writing it. Nothing here does I/O."""
