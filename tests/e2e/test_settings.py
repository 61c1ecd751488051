"""The config file, --set, and keys that a person has moved."""

from pathlib import Path

import pytest
from rig.paths import ROOT, VHUD, program
from rig.pictures import Picture
from rig.processes import Running, vhud
from rig.scenes import ROOMY

APP = program("six_steps")
DEJAVU = Path("/usr/share/fonts/truetype/dejavu")
CLEAN = """mode = compact

[six_steps]
position = bottom-right
bind.F5 = mode console; panel calls on
"""


def write(text, path="a.ini"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(text.encode())
    return ["--config", path]


def screenshot(*options, app=(APP,), env=None, says=0):
    result = vhud(*options, "--at", "1:screenshot hud.png; quit", *app, env=env)
    assert len(result.messages) == says, result.err
    return Picture("hud.png")


def corner_of_compact(hud):
    x, y = hud.find_all("6 draws")[0]
    return ("bottom" if y > 240 else "top") + ("-right" if x > 320 else "-left")


def test_the_users_own_file_is_read_and_the_command_line_wins():
    write(CLEAN, "home/.config/vhud/config.ini")
    write("mode=compact\nposition=top-right", "xdg/vhud/config.ini")
    at_home = {"HOME": Path("home").resolve(), "XDG_CONFIG_HOME": ""}
    assert corner_of_compact(screenshot(env=at_home)) == "bottom-right"
    elsewhere = at_home | {"XDG_CONFIG_HOME": Path("xdg").resolve()}
    assert corner_of_compact(screenshot(env=elsewhere)) == "top-right"
    hud = screenshot("--set", "position=bottom-left", env=at_home)
    assert corner_of_compact(hud) == "bottom-left"


def test_a_section_is_for_the_command_or_for_the_program_that_draws():
    config = write("[six_steps]\nposition=top-right\n[sh]\nmode=compact\n"
                   "[other]\nmode=hidden\n[vhud]\nposition=bottom-left")
    hud = screenshot(*config, app=["sh", "-c", f"{APP}; true"])
    assert corner_of_compact(hud) == "top-right"
    assert screenshot(*config).shows("triangles")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.upper().replace("\n", "\r"),
        CLEAN.replace("\n", " \t\n   ").replace("[", "[ ")
        .replace("=", "\u00a0=\t").replace(";", " ;"),
        '# notes\n; more\nmode: "compact" ; short\n'
        '[Six_Steps] # mine\nposition=bottom-right # there',
    ],
    ids=["windows", "capitals", "spaces", "comments"],
)
def test_an_untidy_file_reads_as_a_clean_one(text):
    assert screenshot(*write(text)) == screenshot(*write(CLEAN))


def test_every_fault_is_reported_with_its_line_and_the_nearest_choice():
    faults = {
        "postion = top-left": "unknown setting 'postion' (nearest: position)",
        "position = top-rihgt": "(nearest: top-right)",
        "scale = 9": "from 0.5 to 4, not '9' (nearest: 4)",
        "opacity = 0,5": "from 0 to 1, not '0,5'",
        "panels = info, memroy": "unknown panel 'memroy' (nearest: memory)",
        "graph.1 = gpu_ms": "(nearest: gpu_ms_estimated)",
        "graph.2 = draws lines points vertices instances": "'instances' is one too many",
        "graph.9 = draws": "graph.1 to graph.8",
        "key.frezee = F5": "(nearest: freeze)",
        "key.freeze = Spcae": "(nearest: Space)",
        "key.controls = t": "such as F12",
        "bind.F5 = experiment wirefrane on": "(nearest: wireframe)",
        "just words": "neither KEY = VALUE nor [APP]",
        "[unclosed": "neither KEY = VALUE nor [APP]",
        "font = " + "x" * 5000: "the path is too long",
    }
    result = vhud(*write("\n".join(faults)), APP, status=125)
    assert result.out == "" and f"has {len(faults)} faults" in result.messages[-1]
    named = zip(result.messages[:-1], faults.values(), strict=True)
    for line, (message, expected) in enumerate(named, 1):
        assert message.startswith(f"vhud: {Path('a.ini').resolve()}:{line}: ")
        assert expected in message


def test_a_file_that_cannot_be_read_is_named():
    assert "missing.ini': No such file" in vhud("--config", "missing.ini", APP, status=125).err
    Path("a.ini").write_text(CLEAN, encoding="utf-16")
    assert "not UTF-8 text" in vhud("--config", "a.ini", APP, status=125).err


def test_panels_and_opacity():
    hud = screenshot("--set", "panels=info memory", "--set", "opacity=1", env=ROOMY)
    assert hud.shows("process RSS") and not hud.shows("unit loads")
    assert hud.at(0.015, 0.05) == (14, 18, 25)


def test_another_font_is_found_beside_the_file():
    config = write("font = bold.ttf", "folder/a.ini")
    Path("folder/bold.ttf").symlink_to(DEJAVU / "DejaVuSansMono-Bold.ttf")
    assert screenshot(*config, "--mode", "compact") != screenshot("--mode", "compact")


@pytest.mark.parametrize(
    "font, why",
    [
        ("none.ttf", "No such file"),
        (ROOT / "README.md", "no scalable font"),
        (DEJAVU / "DejaVuSans.ttf", "not monospaced"),
    ],
    ids=["missing", "damaged", "proportional"],
)
def test_a_bad_font_falls_back_to_the_built_in_one(font, why):
    result = vhud("--set", f"font={font}", "--at", "2:screenshot hud.png", APP)
    (message,) = result.messages
    assert "using the built-in font" in message and why in message
    assert Picture("hud.png").under("draws", 6) == "6"


def test_keys_can_be_moved(display):
    config = write("key.controls = F12\nkey.batches = t\n"
                   "bind.shift+k = mode console ; console stop on")
    with Running(VHUD, *config, APP, env=display.env | ROOMY | {"TEST_FRAMES": 0}) as app:
        display.wait_to_show("F12 controls")
        display.focus()
        display.press("F9")
        app.wait_for_output("up")
        display.press("F12", "t")
        display.wait_to_show("batch sizes", "T batches", "V N experiments", without="2x2 textures")
        display.press("t", "shift+k")
        display.wait_to_show("stopped")
        display.press("F12")
        display.wait_to_show("F12 controls")
        assert app.out.count("key") == 2
