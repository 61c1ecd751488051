"""Which folder may use which. These tests read the source and need no build."""

import re
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path, PurePath

import pytest
from rig.paths import ROOT

# From the bottom up.
LAYERS = """
    include base stacks symbolizer gl fonts render frame_debugger profiler hud viewer inject cli
""".split()
# A graphics API's code lives in folders of its name.
APIS = ["gl"]
# The system's folders of headers that do not have their API's name.
HEADER_FOLDERS = dict.fromkeys(["EGL", "GL", "GLES", "GLES2", "GLES3"], "gl")

C = ["*.c", "*.h"]
# The generators, and the text files that they turn into C.
GENERATED_FROM = ["*.py", "*.txt"]


def sources(root, patterns):
    """Maps each file's path from the root to its text."""
    found = (path for top in LAYERS for glob in patterns for path in (root / top).rglob(glob))
    return {path.relative_to(root): path.read_text() for path in sorted(found)}


def includes(root):
    """Pairs of a file and a header that it includes, or makes generated C include."""
    for path, text in sources(root, C + GENERATED_FROM).items():
        pattern = r'"([\w/]+\.h)"' if path.suffix == ".py" else r'^\s*#\s*include\s*["<](.*?)[">]'
        for header in re.findall(pattern, text, re.M):
            yield path, PurePath(header)


def is_above(used, user):
    return used.parts[0] in LAYERS[LAYERS.index(user.parts[0]) + 1:]


def apis_of(path):
    return {HEADER_FOLDERS.get(folder, folder) for folder in path.parts[:-1]} & set(APIS)


def upward_includes(root):
    return [f"{path} includes {used}" for path, used in includes(root) if is_above(used, path)]


def include_cycles(root):
    """Each cycle is listed with the includes that make each of its steps."""
    uses = defaultdict(lambda: defaultdict(list))
    for path, used in includes(root):
        if used.parts[0] in LAYERS and used.parent != path.parent:
            uses[path.parent][used.parent].append(f"{path} includes {used}")
    found = []
    while True:
        try:
            TopologicalSorter(uses).prepare()
            return found
        except CycleError as error:
            folders = error.args[1][::-1]
        steps = list(zip(folders, folders[1:]))
        found.append(" -> ".join(f"{folder}/" for folder in folders))
        for user, used in steps:
            lines = uses[user][used]
            found += [f"    {line}" for line in lines[:3]]
            found += [f"    and {len(lines) - 3} more like these"] if lines[3:] else []
        user, used = min(steps, key=lambda step: len(uses[step[0]][step[1]]))
        del uses[user][used]


def api_includes_from_outside(root):
    return [
        f"{path} includes {used}, and is not under a {api}/ folder"
        for path, used in includes(root)
        for api in apis_of(used) - apis_of(path)
    ]


def declarations(root):
    """Maps the name of each function and function-like macro to the headers that declare it."""
    headers = defaultdict(list)
    for path, text in sources(root, ["*.h"]).items():
        code = re.sub(r"/\*.*?\*/", "", text, flags=re.S)
        for name in re.findall(r"^(?:#\s*define |\w[\w *]*[ *])?(\w+)\(", code, re.M):
            headers[name].append(path)
    return headers


def calls_out_of_reach(root):
    headers = declarations(root)
    found = []
    for path, text in sources(root, GENERATED_FROM).items():
        if path.suffix == ".py":
            # Its strings are C. They also name what the generator itself defines.
            strings = " ".join(re.findall(r'"[^"\n]*"', text))
            names = set(re.findall(r"\b(\w+)\(", strings)) & headers.keys()
        else:
            names = set(re.findall(r"\b(\w+)\(", re.sub(r"^#.*", "", text, flags=re.M)))
        for name in sorted(names):
            if all(is_above(used, path) or apis_of(used) - apis_of(path) for used in headers[name]):
                home = ", ".join(map(str, headers[name])) or "no header"
                found.append(f"{path} names {name}, which is declared in {home}")
    return found


def require_none(faults, advice):
    if faults:
        pytest.fail("\n".join([advice, *faults]), pytrace=False)


def test_top_folders_depend_downwards_only():
    advice = f"A top folder may use only those before it in: {' '.join(LAYERS)}"
    require_none(upward_includes(ROOT), advice)


def test_no_folders_include_each_other():
    advice = "Folders, subfolders too, depend one way only. Move what they share into the lower."
    require_none(include_cycles(ROOT), advice)


def test_only_an_apis_folders_include_that_api():
    advice = "Move this code into the API's folder, or reach the API through a table."
    require_none(api_includes_from_outside(ROOT), advice)


def test_generated_code_calls_only_what_its_folder_may_use():
    advice = "Move the rule to a text file in a folder that may use the function."
    require_none(calls_out_of_reach(ROOT), advice)


SOUND_TREE = {
    "base/text.h": "/* Unlike hud_draw(), this is plain. */\nvoid text_add(void);",
    "gl/track.h": '#include <EGL/egl.h>\n#include "base/text.h"\n#define GL_TRACK(x) x',
    "gl/policy.txt": "# Not hud_draw().\nglEnd\n    after: if (1) GL_TRACK(text_add())",
    "gl/generator/emit.py": 'c_file(["gl/track.h"], "text_add(); static void own(void) {}")',
    "render/list.h": '#include <stdio.h>\n#include "base/text.h"',
    "render/gl/paint.h": '#include "gl/track.h"\n#include "render/list.h"\nint *paint(void);',
    "hud/hud.h": '#include "render/list.h"\nstatic inline void hud_draw(void) {}',
    "hud/a/a.h": '#include "hud/b/b.h"',
    "hud/b/b.h": '#include "hud/hud.h"',
}


@pytest.mark.parametrize(
    "check, file, text, complaint",
    [
        (upward_includes, "base/a.c", '#include "hud/hud.h"', "base/a.c includes hud/hud.h"),
        (upward_includes, "gl/a/b.txt", '#include "hud/hud.h"', "gl/a/b.txt includes hud/hud.h"),
        (upward_includes, "gl/a.py", 'c_file(["hud/hud.h"])', "gl/a.py includes hud/hud.h"),
        (include_cycles, "render/a.c", '#include "render/gl/paint.h"', "render/ -> render/gl/"),
        (include_cycles, "hud/b/b.c", '#include "hud/a/a.h"', "hud/b/ -> hud/a/"),
        (include_cycles, "hud/hud.c", '#include "hud/a/a.h"', "hud/a/ -> hud/b/"),
        (api_includes_from_outside, "hud/a.c", '#include "gl/track.h"', "hud/a.c includes gl/"),
        (api_includes_from_outside, "hud/a.h", '#include "render/gl/paint.h"', "hud/a.h includes"),
        (api_includes_from_outside, "cli/gl.c", "#include <GL/glx.h>", "not under a gl/ folder"),
        (api_includes_from_outside, "base/a.h", "#  include <GLES3/gl3.h>", "includes GLES3/"),
        (calls_out_of_reach, "gl/a.txt", "glEnd\n    after: hud_draw()", "declared in hud/hud.h"),
        (calls_out_of_reach, "gl/a.txt", "glEnd\n    after: gone()", "declared in no header"),
        (calls_out_of_reach, "hud/a.txt", "glEnd\n    after: GL_TRACK(1)", "names GL_TRACK"),
        (calls_out_of_reach, "gl/a.py", 'body = ["paint();"]', "gl/a.py names paint"),
    ],
)
def test_each_check_finds_a_planted_fault(check, file, text, complaint):
    def plant(files):
        for name, contents in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(contents + "\n")

    plant(SOUND_TREE)
    assert check(Path()) == []
    plant({file: text})
    assert complaint in "\n".join(check(Path()))
