"""What the property tests share."""

from hypothesis import strategies as st


def made_of(pieces, *, most):
    """Text joined from the pieces that a format gives a meaning to. It shrinks to few, and early, pieces."""
    return st.lists(st.sampled_from(pieces), min_size=1, max_size=most).map("".join)
