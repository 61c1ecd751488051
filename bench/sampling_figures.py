"""What a log says of the live unit loads: how soon they came, what they cost, and their shares."""

import statistics
from pathlib import Path
from typing import Any

from rig.processes import Running, read_json, vhud
from rig.sampling import estimate, has_estimate, is_sampled
from rig.scenes import UNITS
from rig.waiting import wait_for

HEADER = ("First whole estimate", "Sampling after it, by the clock", "As logged",
          "Longest sample, ms", "Longest frame, ms", "Live shares, %", "Profiled shares, %",
          "Largest gap, points", "To each profile")
PROFILES = 3  # of the same frame, since one is itself noisy on a software renderer
NEIGHBOURS = 8
MIN_UNITS_SHARE = 0.1  # of the draws' time; the rest is the cost of their calls
Rows = list[dict[str, str]]
Profile = dict[str, Any]


def take_profiles(app: Running, timeout_s: float) -> list[Profile]:
    path = Path.cwd() / "profile.json"
    profiles = []
    for _ in range(PROFILES):
        path.unlink(missing_ok=True)
        vhud("ctl", "--pid", app.process.pid, f"freeze; profile {path}")
        wait_for(path.exists, "the profile", timeout_s)
        profiles.append(dict(read_json(path)))
    return profiles


def shares(loads: dict[str, Any]) -> list[float]:
    times = [loads[unit] or 0 for unit in UNITS]
    return [100 * ms / (sum(times) or 1) for ms in times]


def list_shares(each: list[float]) -> str:
    return ", ".join(f"{share:.0f}" for share in each) if any(each) else "none"


def profiled_shares(profile: Profile) -> list[float]:
    loads = {unit: profile["units"][unit] or 0 for unit in UNITS}
    is_told = sum(loads.values()) >= MIN_UNITS_SHARE * profile["draws_ms"]
    return shares(loads if is_told else dict.fromkeys(UNITS, 0))


def largest_gap(live: list[float], profiled: list[float]) -> str:
    gap = max(abs(one - other) for one, other in zip(live, profiled))
    return f"{gap:.0f}" if any(live) and any(profiled) else "n/a"


def excess_ms(rows: Rows) -> float:
    """By the clock, a sampled frame costs what it takes beyond the frames around it."""
    ends = [float(row["time_s"]) * 1000 for row in rows]
    total_ms = 0.0
    for at in range(1, len(rows)):
        if is_sampled(rows[at]):
            around = rows[max(at - NEIGHBOURS, 0):at + NEIGHBOURS + 1]
            usual_ms = statistics.median(float(row["frame_ms"]) for row in around)
            total_ms += ends[at] - ends[at - 1] - usual_ms
    return total_ms


def describe(rows: Rows, profiles: list[Profile]) -> list[str]:
    """The cells under HEADER. The rows start as the panel shows, and end before the profiles."""
    rows = [row for row in rows if row["frame_ms"]]
    each = [profiled_shares(profile) for profile in profiles]
    profiled = [statistics.median(readings) for readings in zip(*each)]
    whole = [at for at, row in enumerate(rows) if has_estimate(row)]
    if not whole or whole[0] + 2 >= len(rows):
        return ["n/a"] * 6 + [list_shares(profiled), "n/a", "n/a"]
    first_s = float(rows[whole[0]]["time_s"]) - float(rows[0]["time_s"])
    after = rows[whole[0]:]
    run_ms = 1000 * (float(after[-1]["time_s"]) - float(after[0]["time_s"]))
    costs = [float(row["sampling_ms"] or 0) for row in after[1:]]
    times = [float(row["frame_ms"]) + float(row["disturbed_ms"] or 0) for row in after[1:]]
    live = shares(estimate(rows[whole[-1]]))
    return [
        f"{first_s:.1f} s, {whole[0] + 1} frames",
        f"{excess_ms(after) / run_ms:.1%}",
        f"{sum(costs) / run_ms:.1%}",
        f"{max(costs):.1f}",
        f"{max(times):.1f}",
        list_shares(live),
        list_shares(profiled),
        largest_gap(live, profiled),
        ", ".join(largest_gap(live, one) for one in each),
    ]
