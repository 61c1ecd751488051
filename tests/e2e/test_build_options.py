"""Builds that leave window systems out, as a board's does."""

import re

import pytest
from rig.paths import BUILD, ROOT, program
from rig.pictures import Picture
from rig.processes import log_column, run

pytestmark = pytest.mark.unsanitized

BUILD_TIMEOUT_S = 600
# It is kept between runs and is not optimised, so that it costs little.
FOLDER = BUILD / "tests" / "few-features"
LIBRARY = FOLDER / "inject" / "libvhud.so"
HEADERS = {
    "x11": r"/(X11/|xcb/|GL/glx|xkbcommon-x11)",
    "wayland": r"/wayland-",
    "kms": r"/(libdrm/|drm/|xf86drm|gbm\.h)",
    "libinput": r"/lib(input|udev)\.h",
}
PACKAGES = {
    "x11": r"glx|inputproto|x11|xcb.*|xkbcommon-x11",
    "wayland": r"wayland-.*",
    "kms": r"libdrm",
    "libinput": r"libinput|libudev",
}
EXPORTS = {
    "x11": r"(glX|X|xcb_)\w+",
    "wayland": r"wl_\w+|recvmsg",
    "kms": r"(drm|gbm_)\w+",
}


def build(*features):
    options = [f"-D{name}={'enabled' if name in features else 'disabled'}" for name in HEADERS]
    options += ["-Dtls_model=global-dynamic", "-Ddemo=false", "-Dwerror=true"]
    options += ["-Doptimization=0", "-Ddebug=false"]
    if (FOLDER / "build.ninja").exists():
        options.append("--reconfigure")
    said = run("meson", "setup", FOLDER, ROOT, *options).out
    run("ninja", "-C", FOLDER, "inject/libvhud.so", "vhud", timeout=BUILD_TIMEOUT_S)
    run("ninja", "-C", FOLDER, "-t", "cleandead")
    return re.findall(r"^(?:Run-time d|D)ependency (\S+) found: YES", said, re.M)


def features_in(patterns, names, match):
    return {name for name, pattern in patterns.items() if any(match(pattern, n) for n in names)}


def features_included(folder):
    """Goes by the system headers that the compiler says it has read."""
    headers = set(re.findall(r"^ +(/usr/\S+)", run("ninja", "-C", folder, "-t", "deps").out, re.M))
    return features_in(HEADERS, headers, re.search)


def assert_built_with(features, packages):
    assert "egl" in packages
    assert features_in(PACKAGES, packages, re.fullmatch) == features
    assert features_included(FOLDER) == features
    left_out = "|".join(pattern for name, pattern in EXPORTS.items() if name not in features)
    listed = (ROOT / "tests" / "exported_symbols.txt").read_text().split()
    exported = run("nm", "-D", "--defined-only", "--just-symbols", LIBRARY).out.split()
    assert sorted(exported) == [name for name in listed if not re.fullmatch(left_out, name)]


def test_the_patterns_find_each_feature_in_the_usual_build():
    assert features_included(BUILD) == set(HEADERS)


def test_a_build_with_no_features_reads_none_of_their_headers_and_runs_an_app(x11):
    assert_built_with(set(), build())
    assert "STATIC_TLS" not in run("readelf", "-d", LIBRARY).out

    app = program("accumulates")
    script = ["--log", "log.csv", "--at", "3:freeze; resume", "--at", "5:screenshot hud.png"]
    on_x11 = x11.env | {"TEST_PLATFORM": "x11"}
    no_keys = "vhud: the hotkeys are off: vhud was built with -Dx11=disabled"
    for env, messages in [({}, []), (on_x11, [no_keys])]:
        hosted = run(FOLDER / "vhud", *script, app, env=env)
        assert hosted.out == run(app, env=env).out != ""
        assert hosted.messages == messages
        assert Picture("hud.png").under("draws", 6) == "4"
        assert log_column("log.csv", "draws")[4] == 4
    assert "-Dx11=disabled" in run(FOLDER / "vhud", "doctor", env=x11.env, status=None).out


@pytest.mark.heavy
@pytest.mark.parametrize("feature", HEADERS)
def test_each_feature_builds_without_the_others(feature):
    assert_built_with({feature}, build(feature))
