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
          "Largest gap, points", "The profile's largest margin, points")
NEIGHBOURS = 8
MIN_UNITS_SHARE = 0.1  # of the draws' time; the rest is the cost of their calls
Rows = list[dict[str, str]]


def take_profile(app: Running, timeout_s: float) -> dict[str, Any]:
    path = Path.cwd() / "profile.json"
    path.unlink(missing_ok=True)
    vhud("ctl", "--pid", app.process.pid, f"profile {path}")
    wait_for(path.exists, "the profile", timeout_s)
    return dict(read_json(path))


def shares(loads: dict[str, Any]) -> list[float]:
    times = [loads[unit] or 0 for unit in UNITS]
    return [100 * ms / (sum(times) or 1) for ms in times]


def list_shares(loads: dict[str, Any]) -> str:
    return ", ".join(f"{share:.0f}" for share in shares(loads)) if any(shares(loads)) else "none"


def profiled_loads(profile: dict[str, Any]) -> dict[str, float]:
    loads = {unit: profile["units"][unit] or 0 for unit in UNITS}
    is_told = sum(loads.values()) >= MIN_UNITS_SHARE * profile["draws_ms"]
    return loads if is_told else dict.fromkeys(UNITS, 0)


def largest_margin(profile: dict[str, Any]) -> str:
    totals = [profile["totals"][unit] for unit in UNITS]
    units_ms = sum(total["ms"] or 0 for total in totals)
    margin_ms = max(total["margin_ms"] or 0 for total in totals)
    return f"{100 * margin_ms / units_ms:.0f}" if units_ms else "n/a"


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


def describe(rows: Rows, profile: dict[str, Any]) -> list[str]:
    """The cells under HEADER. The rows start as the panel shows, and end before the profile."""
    rows = [row for row in rows if row["frame_ms"]]
    profiled = profiled_loads(profile)
    whole = [at for at, row in enumerate(rows) if has_estimate(row)]
    if not whole or whole[0] + 2 >= len(rows):
        return ["n/a"] * 6 + [list_shares(profiled), "n/a", "n/a"]
    first_s = float(rows[whole[0]]["time_s"]) - float(rows[0]["time_s"])
    after = rows[whole[0]:]
    run_ms = 1000 * (float(after[-1]["time_s"]) - float(after[0]["time_s"]))
    costs = [float(row["sampling_ms"] or 0) for row in after[1:]]
    times = [float(row["frame_ms"]) + float(row["disturbed_ms"] or 0) for row in after[1:]]
    live = estimate(rows[whole[-1]])
    gap = max(abs(one - other) for one, other in zip(shares(live), shares(profiled)))
    return [
        f"{first_s:.1f} s, {whole[0] + 1} frames",
        f"{excess_ms(after) / run_ms:.1%}",
        f"{sum(costs) / run_ms:.1%}",
        f"{max(costs):.1f}",
        f"{max(times):.1f}",
        list_shares(live),
        list_shares(profiled),
        f"{gap:.0f}",
        largest_margin(profile),
    ]
