import tempfile
from pathlib import Path

import pytest

pytest.register_assert_rewrite("rig")

from rig.displays import DISPLAYS, X11  # noqa: E402


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def sockets(monkeypatch):
    """No test reaches another's overlay, or the user's. A socket's path must be short."""
    with tempfile.TemporaryDirectory(prefix="vhud-test-") as folder:
        monkeypatch.setenv("VHUD_SOCKET_DIR", folder)
        yield Path(folder) / "vhud"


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


def pytest_terminal_summary(terminalreporter, config):
    """With --table, the real apps' results as Markdown."""
    if not config.getoption("table"):
        return
    reports = terminalreporter.getreports("passed") + terminalreporter.getreports("failed")
    rows = []
    for report in reports:
        found = dict(report.user_properties)
        if "row" in found:
            cells = [*found["row"], found.get("api", ""), found.get("draws", "")]
            rows.append([*map(str, cells), "yes" if report.passed else "NO"])
    header = ["App", "Display", "GL", "Draws", "HUD, keys, counts and exact freeze"]
    for row in [header, ["---"] * len(header), *sorted(rows, key=lambda row: str(row).lower())]:
        terminalreporter.write_line(f"| {' | '.join(row)} |")


def pytest_addoption(parser):
    parser.addoption("--table", action="store_true", help="print the table of real apps")
