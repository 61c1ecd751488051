"""The unit loads in the rows of a log."""

import itertools

from .scenes import UNITS

IDLE_FRAMES = 13
IDLE_MS = 400
HURRIED_FRAMES = 27


def estimate(row):
    cells = {unit: row[f"{unit}_ms_estimated"] for unit in UNITS}
    return {unit: float(cell) for unit, cell in cells.items() if cell}


def has_estimate(row):
    return len(estimate(row)) == len(UNITS)


def is_sampled(row):
    return float(row["sampling_ms"] or 0) > 0


def assert_first_estimate_is_prompt(rows):
    """The rows start as the panel shows. A fast app's first sample waits for a time instead."""
    elapsed_ms = itertools.accumulate(float(row["frame_ms"] or 0) for row in rows)
    start = max(IDLE_FRAMES, sum(ms < IDLE_MS for ms in elapsed_ms) + 1)
    assert next(at for at, row in enumerate(rows) if has_estimate(row)) <= start + HURRIED_FRAMES
