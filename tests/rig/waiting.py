"""Tests wait for what they expect, never for a set time."""

import os
import time

TIMEOUT_S = float(os.environ.get("TEST_TIMEOUT_S", 40))


def wait_for(condition, what, timeout_s=TIMEOUT_S, pause_s=0.03):
    """Returns the first true result of `condition`."""
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(pause_s)
    return result
