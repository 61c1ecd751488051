"""The checks of draws_to_layers and uses_extensions, which several drivers get."""

from .paths import program
from .pictures import Picture
from .processes import assert_undisturbed, read_json
from .scenes import UNOPTIMIZED

SMALL = UNOPTIMIZED | {"TEST_SIZE": "64x48", "TEST_FRAMES": 6}
BLUE, GREEN, YELLOW, WHITE = (0, 0, 255), (0, 255, 0), (255, 255, 0), (255, 255, 255)
LAYER_PIXELS = 16 * 16


def look_at(scene, commands, env):
    """The replay must be exact, and the app must notice nothing."""
    script = f"3:freeze; inspect frame.json; {commands}; resume"
    assert_undisturbed(program(f"replay/{scene}"), "--at", script, env=SMALL | env)
    assert read_json("frame.json")["replay"] == "exact"


def fates(path):
    return {draw["index"]: draw["rejected_by"] for draw in read_json(path)["draws"]}


def check_layers(env):
    """Returns the pixels of each draw, as a profile counts them."""
    each = "; ".join(f"layer {n}; target {n}.png; pixel 9 0 {n}.json" for n in (1, 2))
    look_at(
        "draws_to_layers",
        f"draw 1; layer 1; picture lit.png; layer next; picture unlit.png; draw 4; {each};"
        "attachment depth; pixel 9 0 depth.json; attachment stencil; layer 1;"
        "pixel 9 0 stencil.json; profile profile.json",
        env,
    )
    assert Picture("lit.png").colors() - {GREEN, BLUE}, "the draw is outlined in its own layer"
    assert Picture("unlit.png").colors() == {BLUE}
    assert [Picture(f"{n}.png").colors() for n in (1, 2)] == [{WHITE}, {YELLOW}]
    assert fates("1.json") == {1: None, 3: "depth", 4: None}
    assert fates("2.json") == {2: None, 3: None, 4: "stencil"}
    depths = read_json("depth.json")
    assert depths["layer"] == 2
    assert [round(draw["after"][0], 3) for draw in depths["draws"]] == [0.75, 0.5, 0.5]
    assert read_json("stencil.json")["draws"][0]["after"] == [5]
    return [draw["pixels"] for draw in read_json("profile.json")["draws"]]


def check_strokes(env):
    look_at("uses_extensions", "draw 2; target a.png; pixel 1 1 a.json; profile p.json", env)
    assert Picture("a.png").at(0.1, 0.1) == (255, 0, 0)
    assert fates("a.json") == {2: None}
    assert read_json("p.json")["draws"][1]["pixels"] in (64, None)
