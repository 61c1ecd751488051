"""The checks that the build makes of the generators' text files."""

from pathlib import Path

import pytest
from rig import gpu
from rig.paths import ROOT
from rig.processes import run

POLICY = "gl/policy.txt"
RULES = "frame_debugger/gl/capture/rules.txt"
NOTES = "inject/gl/notes.txt"
GENERATORS = {
    POLICY: ["gl/generator/generate_tables.py", [POLICY], ["a.h", "b.c"]],
    RULES: ["frame_debugger/gl/generator/generate_capture.py", [POLICY, RULES], ["a.c", "b.c"]],
    NOTES: ["inject/gl/generator/generate_entries.py", [POLICY, NOTES], ["a.c"]],
}


@pytest.mark.parametrize("file, rule, flawed, complaint", [
    (POLICY, " glLineWidth ", " ", "no class for glLineWidth"),
    (POLICY, " glLineWidth ", " glLineWidth glFinish ", "glFinish is not in gl.xml, or is named"),
    (POLICY, "[action]", "[actions]", "'actions' is not one of"),
    (POLICY, "    after:", "    save:", "unknown key 'save'"),
    (NOTES, "\nglBindTexture\n", "\nglBindTextur\n", "glBindTextur is not in gl.xml"),
    (RULES, "\nglBindTexture\n", "\nglBindTextur\n", "glBindTextur is not in gl.xml"),
    (RULES, "TextureMipmap\n    save:", "TextureMipmap\n    then:", "add a 'save'"),
    (RULES, "    skip: !capture_has_pack_buffer()\n", "", "add a 'skip'"),
    (RULES, "    arg values:", "    then:", "add an 'arg'"),
    (RULES, "_compressed(data, width, height, 0,", "_copy(data,", "with capture_compressed"),
    (RULES, "_pixels(pixels, width, 1, 0,", "_texel(pixels,", "with capture_pixels"),
    (RULES, "_bitmap(mask, 32, 32)", "_copy(mask, 128)", "with capture_bitmap"),
])
def test_a_flawed_rule_fails_the_build(file, rule, flawed, complaint):
    gpu.leave_out("it needs the build's packages")
    script, inputs, outputs = GENERATORS[file]
    Path("flawed.txt").write_text((ROOT / file).read_text().replace(rule, flawed))
    texts = ["flawed.txt" if name == file else ROOT / name for name in inputs]
    command = ["python3", "-B", ROOT / script, "/usr/share/khronos-api/gl.xml", *texts, *outputs]
    assert complaint in run(*command, env={"PYTHONPATH": ROOT / "gl" / "generator"}, status=1).err
