"""A failure inside the app's process is said once, and the app goes on."""

import os
from pathlib import Path

from rig.paths import program
from rig.processes import log_column, read_json, read_log, run, vhud

APP = program("six_steps")


def assert_said_once(words, *options, env=None):
    result = vhud(*options, APP, env=env)
    assert result.out == run(APP).out
    assert len(result.messages) == 1 and words in result.messages[0]


def test_without_a_second_context_the_log_still_counts():
    shim = {"LD_PRELOAD": program("one_context_only.so")}
    assert_said_once("the HUD is off", "--log", "log.csv", env=shim)
    assert log_column("log.csv", "draws") == [6] * 8


def test_a_full_disk_stops_the_log():
    assert_said_once("No space left", "--log", "/dev/full")


def test_a_full_disk_fails_the_screenshot():
    assert_said_once("No space left", "--at", "2:screenshot /dev/full")


def test_a_font_engine_that_was_asked_for_and_is_missing():
    Path("libfreetype.so.6").write_text("")
    env = {"LD_LIBRARY_PATH": Path.cwd()}
    assert_said_once("libfreetype", "--set", "font_engine=freetype", env=env)


def test_commands_that_were_never_reached_are_reported():
    assert_said_once("from frame 50 on did not run", "--at", "50:freeze")


def test_the_apps_text_stays_text_and_numbers_keep_their_point():
    os.mkdir("locales")
    run("localedef", "-i", "de_DE", "-f", "UTF-8", "locales/de_DE.UTF-8")
    german = {"LOCPATH": Path("locales").resolve(), "LC_ALL": "de_DE.UTF-8"}
    script = "3:freeze; inspect a.json; profile b.json; screenshot hud.png; resume"
    result = vhud("--log", "log.csv", "--at", script, program("hostile_labels"), env=german)
    assert "a half is 0,5" in result.out
    draw = read_json("a.json")["draw"]
    assert draw["group"] == "café\n\x01 \ufffd</b>"
    assert draw["program"]["label"] == '%s%n "quoted" \\'
    assert read_json("b.json")["draws"][0]["group"] == draw["group"]
    assert [None not in row and "." in row["time_s"] for row in read_log("log.csv")] == [True] * 8
