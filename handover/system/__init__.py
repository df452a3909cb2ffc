"""The disk, locks, the terminal, and what differs between operating systems."""
