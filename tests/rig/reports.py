"""Reports in a browser. A test module takes the fixtures that it needs by assigning them."""

from pathlib import Path

import pytest

from .browser import Browser
from .processes import run, vhud
from .recordings import Sample, block, entry, hitch_entry, samples_entry, write_recording
from .waiting import wait_for

BUILD_ID = "0123456789abcdef"
HOSTILE_SOURCE = 'AT(less); /* </script><img src=x onerror=alert(1)> \ufffd */'
GAME = b"""#define AT(place) asm volatile(".globl at_" #place "; at_" #place ": nop")
struct Key {};
void operator<(Key, Key) {
    AT(less); /* </script><img src=x onerror=alert(1)> \xff */
}
static inline __attribute__((always_inline)) void mix() { AT(mix); }
void load() {
    AT(load);
    mix();
}
void update() { AT(update); }
void render() { AT(render); }
void parse() { AT(parse); }
int main() { AT(main); }
"""


@pytest.fixture(scope="module")
def browser():
    with Browser() as started:
        yield started


@pytest.fixture
def report(browser):
    """Opens the report of a recording, with the address's keys in `view`."""
    def show(recording, *options, view=""):
        assert browser.problems == []
        vhud("report", recording, *options, "-o", "a.html")
        browser.resize(1440, 900)
        browser.open("a.html", f"#{view}")
        return browser

    browser.events.clear()
    yield show
    assert browser.problems == []
    assert set(browser.requests) <= {Path("a.html").resolve().as_uri()}


class Game:
    """A program that has debug information, and a label in each function."""

    def __init__(self, folder):
        (folder / "game.cpp").write_bytes(GAME)
        run("g++", "-g", f"-Wl,--build-id=0x{BUILD_ID}", folder / "game.cpp", "-o", folder / "game")
        rows = [line.split() for line in run("nm", folder / "game").out.splitlines()]
        self._places = {row[2][3:]: int(row[0], 16) for row in rows if row[-1].startswith("at_")}
        self._module = entry("module", 1, str(folder / "game"), BUILD_ID)

    def stack(self, path):
        """From labels, outermost first."""
        return [(1, self._places[label]) for label in reversed(path.split())]

    def hitch(self, frame, cause, activity, ms, path, call=0):
        sample = Sample(activity, ms, self.stack(path), call)
        return samples_entry(frame, sample) + hitch_entry(frame, cause, activity, ms, "at work")

    def record(self, slow, *more, frames=100, **counters):
        """`slow` has the times of the frames that do not take 10 ms."""
        times = [slow.get(frame, 10) for frame in range(1, frames + 1)]
        name = entry("name", 1, "glLinkProgram")
        return write_recording("a.vhud", {"frame_ms": times, **counters}, self._module, name, *more)


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return Game(tmp_path_factory.mktemp("game"))


def write_spiky(frames, *more):
    """The last frame but one is slow, and has more draws."""
    times = [10 + frame % 4 for frame in range(frames)]
    draws = [100] * frames
    times[-2], draws[-2] = 80, 900
    counters = {"frame_ms": times, "draws": draws, "points": [None] * frames}
    return write_recording("a.vhud", counters, *more)


def write_experiment(path="a.vhud"):
    """Of 300 frames, 101 to 200 run under 2x2, which makes them 4 ms faster and saves uploads."""
    write_recording(path, {"frame_ms": [], "draws": [], "uploaded_bytes": []})
    entries = [entry("name", 1, "2x2")]
    for frame in range(1, 301):
        is_on = 100 < frame <= 200
        values = [6_000_000, 50, 1024] if is_on else [10_000_000, 50, 4096]
        stored = [value + 1 for value in values]
        entries.append(entry("frame", frame, 1, frame * 10**7, int(is_on), *stored))
    Path(path).write_bytes(Path(path).read_bytes() + block(*entries))
    return path


def go_to(page, tab):
    page.click(f"#{tab}-link")


def tiles(page):
    return dict(page.each(".headline", "[it.lastChild.textContent, it.firstChild.textContent]"))


def selected_frame(page):
    return int(page.each("#frame-number", "it.value")[0])


def shown_range(page):
    return page.each("#range-from, #range-to", "Number(it.value)")


def focused(page):
    return page.evaluate("document.activeElement.id || document.activeElement.textContent")


def groups(page):
    return page.each(".group > summary", "[...it.children].slice(0, 3).map((c) => c.innerText)")


def expand(page, details):
    page.click(f"{details} > summary", 0.3)
    wait_for(lambda: page.each(f"{details} > div"), f"{details} to open")


def box(name):
    return f'#flame-boxes [aria-label^="{name},"]'
