"""Draws in each frame, as apitrace saw them."""

import re
import subprocess

CALL = re.compile(r"\d+ (?:@\d+ )?(\w+)\(")
DRAW = re.compile(r"gl(Multi)?Draw(Range)?(Arrays|Elements)\w*|glBegin|glCallLists?|glRect\w+")
SWAP = re.compile(r"(egl|glX)SwapBuffers\w*")
WANTED = "gl(Multi)?Draw.*|glBegin|glCallLists?|glRect.*|gl(New|End)List|.*SwapBuffers.*"


def draws_by_frame(path):
    command = ["apitrace", "dump", "--color=never", "--multiline=no", f"--grep={WANTED}", path]
    dump = subprocess.run(command, capture_output=True, errors="replace", check=True).stdout
    frames = [0]
    is_compiling = False
    for name in (match[1] for match in map(CALL.match, dump.splitlines()) if match):
        if name in ("glNewList", "glEndList"):
            is_compiling = name == "glNewList"
        elif SWAP.fullmatch(name):
            frames.append(0)
        elif DRAW.fullmatch(name) and not is_compiling:
            frames[-1] += 1
    return frames[:-1]
