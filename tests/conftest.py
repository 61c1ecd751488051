import pytest

pytest.register_assert_rewrite("rig")

from rig.displays import DISPLAYS  # noqa: E402


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=DISPLAYS)
def display(request):
    with DISPLAYS[request.param]() as started:
        yield started
