"""Timing the draws of a frame."""

from rig.paths import program
from rig.pictures import Picture
from rig.processes import assert_undisturbed, read_json, vhud

APP = program("one_heavy_draw")


def test_the_heavy_draw_leads_the_buckets():
    assert_undisturbed(APP, "--at", "3:profile a.json")
    profile = read_json("a.json")
    assert (profile["version"], profile["frame"]) == (1, 3)
    assert [draw["index"] for draw in profile["draws"]] == list(range(1, 10))
    assert [bucket["draws"] for bucket in profile["buckets"]][0] == [4]
    assert sorted(b["draws"] for b in profile["buckets"]) == [[1, 2, 3, 5, 6, 7], [4], [8, 9]]
    assert profile["draws"][3]["bound"] == "fragment"
    times = [bucket["ms"] for bucket in profile["buckets"]]
    assert times == sorted(times, reverse=True)


def test_queries_are_used_only_where_they_agree_with_the_clock():
    vhud("--at", "3:profile a.json; quit", APP)
    profile = read_json("a.json")
    share = profile["calibration"]["query_ms"] / profile["calibration"]["finish_ms"]
    assert profile["timer"] == ("query" if 0.75 < share < 1.15 else "finish")


def test_the_timer_can_be_chosen():
    for timer in ("query", "finish"):
        vhud("--set", f"timer={timer}", "--at", "1:profile a.json; quit", program("six_steps"))
        assert read_json("a.json")["timer"] == timer


def test_the_screen_ranks_the_draws_and_names_the_timer():
    vhud("--at", "3:freeze; profile; rank first; screenshot hud.png; quit", APP)
    hud = Picture("hud.png")
    assert hud.shows("4 of 9") and hud.shows("timer: ") and hud.shows("estimated")
    assert hud.find_all("draw 4")[0][1] < hud.find_all("6 draws")[0][1]


def test_a_large_bucket_leaves_room_for_the_others():
    script = "3:freeze; profile; draw 1; screenshot hud.png; quit"
    vhud("--at", script, program("batch_sizes"))
    assert Picture("hud.png").shows("and 3 more")
