import pytest


def exhaustive(*values, id=None):
    """A test's parameters that only `make test-all` runs, since others show the same behaviour."""
    return pytest.param(*values, id=id, marks=pytest.mark.exhaustive)
