"""ENDURANCE=full runs the long forms."""

import os

IS_FULL = os.environ.get("ENDURANCE") == "full"


def length(short, full):
    return full if IS_FULL else short
