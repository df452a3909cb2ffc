"""The `handover note` commands."""
