import fcntl
import signal
import tempfile
from pathlib import Path

import pytest

pytest.register_assert_rewrite("rig")

from rig import drivers  # noqa: E402
from rig.displays import DISPLAYS, X11  # noqa: E402
from rig.processes import Running  # noqa: E402
from rig.waiting import wait_for  # noqa: E402

# A shell's background job ignores SIGINT, and so would the programs that a test sends it to.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def share_of_the_machine(request, tmp_path_factory):
    """A test marked `exclusive` runs while the other workers wait."""
    folder = tmp_path_factory.getbasetemp()
    if hasattr(request.config, "workerinput"):
        folder = folder.parent
    is_exclusive = request.node.get_closest_marker("exclusive")
    with open(folder / "machine.lock", "w") as machine:
        # flock favours shared locks, so without a queue an exclusive one might never be granted.
        with open(folder / "queue.lock", "w") as queue:
            fcntl.flock(queue, fcntl.LOCK_EX)
            fcntl.flock(machine, fcntl.LOCK_EX if is_exclusive else fcntl.LOCK_SH)
        yield


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def sockets(monkeypatch):
    """No test reaches another's overlay, or the user's. A socket's path must be short."""
    with tempfile.TemporaryDirectory(prefix="vhud-test-") as folder:
        monkeypatch.setenv("VHUD_SOCKET_DIR", folder)
        yield Path(folder) / "vhud"


@pytest.fixture(autouse=drivers.NAME == "virgl")
def virgl_server(sockets, monkeypatch):
    path = sockets.with_name("virgl")
    server = drivers.unpacked("amd64") / "usr/bin/virgl_test_server"
    env = {"GALLIUM_DRIVER": "llvmpipe"}
    with Running(server, "--use-egl-surfaceless", f"--socket-path={path}", env=env):
        wait_for(path.exists, "virgl's server")
        monkeypatch.setenv("VTEST_SOCKET_NAME", str(path))
        yield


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


def pytest_collection_modifyitems(items):
    names = drivers.CHOSEN.left_out
    items[:] = [item for item in items if not any(name in item.name for name in names)]
    # Together, or each would wait for the other workers' tests to end, with a core idle.
    items.sort(key=lambda item: bool(item.get_closest_marker("exclusive")))


def pytest_terminal_summary(terminalreporter, config):
    for name, reason in drivers.CHOSEN.left_out.items():
        terminalreporter.write_line(f"Left out on {drivers.NAME}: {name}, since {reason}.")
    if config.getoption("table"):
        print_table(terminalreporter)


def print_table(terminalreporter):
    """The real apps' results as Markdown."""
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
