"""However long it runs, vhud holds no more."""

from pathlib import Path

import pytest
from lengths import length
from rig.paths import program
from rig.processes import vhud
from rig.scenes import FLAT_OUT

pytestmark = pytest.mark.unsanitized

# The flight recorder then is full, and stops growing, within the warm-up.
SMALL_FLIGHT = ["--set", "flight_mib=0.1"]
# llvmpipe's threads add queues of megabytes whenever they fall behind.
STEADY_DRIVER = {"LP_NUM_THREADS": 0, "force_gl_names_reuse": "true"}
# The writer's queues take a second to reach their size, which is longer than a short run.
RECORDING = length([], ["--record", "/dev/null"])
READINGS = 10
WARM_READINGS = 3
MAX_GROWTH_BYTES = 256 << 10
# That of `vhud ctl`, and two that come and go with the symbolizer's processes.
MAX_SOCKETS = 3


@pytest.mark.parametrize(
    "frames, options, env",
    [
        (length(10_000, 1_000_000), RECORDING, {}),
        (length(60, 1000), [], {"TEST_COMMAND": "freeze; draw 1; inspect /dev/null; resume"}),
        (length(30, 1000), [], {"TEST_RENEW": "yes"}),
        (length(1000, 20_000), ["--at", "1:freeze when draws > 9"], {}),
    ],
    ids=["frames", "freezes", "contexts", "armed"],
)
def test_memory_objects_and_descriptors_stay_flat(frames, options, env):
    env = FLAT_OUT | env | {"TEST_SIZE": "48x48", "TEST_EVERY": frames // READINGS}
    options = [*options, *SMALL_FLIGHT, "--mode", "compact", "--frames", frames + 1]
    result = vhud(*options, program("reports_resources"), env=env | STEADY_DRIVER, timeout=None)
    readings = [list(map(int, line.split()[1:])) for line in result.out.splitlines()]
    assert len(readings) == READINGS
    assert [message for message in result.messages if "froze none of" not in message] == []
    heaps, sockets, *counts = zip(*readings[WARM_READINGS:])
    assert heaps[-1] - heaps[0] < MAX_GROWTH_BYTES, heaps
    assert [len(set(count)) for count in counts] == [1, 1, 1], counts
    assert max(sockets) <= MAX_SOCKETS, sockets


@pytest.mark.parametrize("mode", ["hidden", "compact", "dashboard"])
def test_a_steady_frame_allocates_nothing(mode):
    def count_allocations(frames):
        env = {"LD_PRELOAD": program("scarce_memory.so"), "TEST_COUNT_FILE": "count"}
        env |= {"TEST_FRAMES": frames, "TEST_SIZE": "16x16", "TEST_DRAWS": 2}
        # A frame that the machine happens to delay is analysed on threads of vhud's.
        env |= {"TEST_MAIN_THREAD": 1}
        # The first samples of the unit loads allocate, and they start by the clock.
        options = ["--mode", mode, "--at", "1:panel units off", *SMALL_FLIGHT]
        vhud(*options, program("many_draws"), env=env)
        return int(Path("count").read_text())

    # A list may still double, as the graph fills.
    assert count_allocations(4000) - 4 <= count_allocations(2000) > 0
