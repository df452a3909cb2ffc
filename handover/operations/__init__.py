"""One function for each command, from plain arguments to a typed result. Front ends only parse and print."""
