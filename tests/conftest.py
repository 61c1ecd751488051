import pytest

pytest.register_assert_rewrite("rig")

from rig.displays import DISPLAYS, X11  # noqa: E402


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=DISPLAYS)
def display(request):
    with DISPLAYS[request.param]() as started:
        yield started


@pytest.fixture
def x11():
    with X11() as started:
        yield started


@pytest.fixture(params=["wayland", "x11", "glx"])
def stack(request):
    """A display whose `env` also has the scenes use that way of reaching it."""
    with DISPLAYS.get(request.param, X11)() as started:
        started.env["TEST_PLATFORM"] = request.param
        yield started
