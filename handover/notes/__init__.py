"""Memory notes: what stays true after a thread closes."""
