"""The parsers, fed with mutated input under AddressSanitizer and UBSan."""

import os
from pathlib import Path

import pytest
from rig.paths import BUILD, ROOT
from rig.processes import run
from rig.recordings import write_hitches, write_session

pytestmark = pytest.mark.unsanitized

SEED = os.environ.get("FUZZ_SEED", "1")
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 1000))
COMMANDS = [
    "freeze; draw 5; target 'a b.png'; resume",
    'mode console toggle; panel units on; experiment 2x2 off; mark "a; b"',
    "pixel 3 4 a{n}.json; cursor left; zoom in; speed 0.25; shader save here",
    "record start a.vhud; trigger frame_ms > 50 and draws <= 9 or app.x != 1; watch 3",
    "console each-frame on; filter advice toggle; bucket-by program off; sort next",
]
CONFIGS = [
    "\ufeffmode = compact ; small\r\nscale=1.5\r\n[game]\r\npanels = info, timing\r\n",
    "graph.1 = frame_ms,gpu_ms\nkey.freeze = Shift+F5\nbind.F6 = freeze; draw 3 # why\n",
    "[vhud]\ntrigger = 'frame_ms > 50'\ntrigger_file = t{n}.vhud\nflight_mib = 0.5\nfont=a.ttf\n",
]


def write_samples(texts):
    for number, text in enumerate(texts):
        Path(f"sample{number}").write_text(text)
    return [f"sample{number}" for number in range(len(texts))]


def recordings():
    made = [write_hitches("hitches.vhud"), write_session("session.vhud")]
    return [*(ROOT / "tests" / "recordings").glob("*.vhud"), *made]


@pytest.mark.parametrize("parser", ["recording", "commands", "config"])
def test_no_input_breaks_a_parser(parser):
    texts = {"commands": COMMANDS, "config": CONFIGS}.get(parser)
    samples = write_samples(texts) if texts else recordings()
    fuzz = BUILD / "tests" / "fuzz" / "fuzz"
    result = run(fuzz, parser, SEED, ROUNDS, *samples, status=None, timeout=None)
    assert result.status == 0, result.err[-4000:]
    taken, _, refused, _ = result.out.split()
    assert int(taken) > ROUNDS / 100 and int(refused) > ROUNDS / 100
