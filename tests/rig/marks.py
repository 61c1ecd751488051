"""Keeping the usual suite short."""

import pytest


def heavy_after(count, cases):
    """The first `count` cases always run, and the rest with the heavy tests."""
    values = [case if isinstance(case, tuple) else (case,) for case in cases]
    return [
        pytest.param(*case, marks=[pytest.mark.heavy] * (index >= count))
        for index, case in enumerate(values)
    ]
