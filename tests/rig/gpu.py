"""With TEST_GPU=1 the tests run on a GPU's pbuffer, and those that cannot are left out."""

import os

import pytest

IS_ON = os.environ.get("TEST_GPU") == "1"


def leave_out(reason):
    if IS_ON:
        pytest.skip(reason)


def leave_out_if_mesa_pretends(variables):
    disguises = ("force_gl_vendor", "force_gl_renderer")
    if any(name.endswith("_OVERRIDE") or name in disguises for name in variables):
        leave_out("it has Mesa pretend to be another driver")
