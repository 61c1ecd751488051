"""Reads capture/rules.txt, whose header describes the format and the checks."""

import re
from pathlib import Path

from policy import Policy, PolicyError, Rule, assign_rules, read_rules, select
from registry import Command, Parameter, Registry

KEYS = ("instead", "save", "mark", "skip", "then", "refuse", "arg")
REPLAYED_CLASSES = ("state", "write", "action", "legacy_draw")


def is_captured(rule: Rule) -> bool:
    """Draws are captured as a struct gl_draw, with no generated code."""
    return rule.kind not in ("unsupported", "draw")


def is_replayed(rule: Rule) -> bool:
    return rule.kind in REPLAYED_CLASSES and "refuse" not in rule.code


def stored_argument(command: Command, parameter: Parameter, rule: Rule) -> str:
    """The C expression that a capture stores for one parameter."""
    if f"arg {parameter.name}" in rule.code:
        return rule.code[f"arg {parameter.name}"]
    if not parameter.is_pointer:
        return parameter.name
    is_sized = re.fullmatch(r"\w+(\*\d+)?", parameter.length)
    if not is_replayed(rule):
        # It is stored only to be shown.
        if parameter.type == "const GLchar *" and parameter.name == "name":
            return "capture_text(name, -1)"
        if not is_sized or parameter.type != "const GLuint *":
            return parameter.name
    if not is_sized:
        raise PolicyError(f"{command.name}: gl.xml cannot size '{parameter.name}'; add an 'arg'")
    item_size = "" if "void" in parameter.type else f" * (int64_t)sizeof *{parameter.name}"
    return f"capture_copy({parameter.name}, (int64_t){parameter.length}{item_size})"


def _sizing_function(command: Command) -> str:
    """The function that can size the command's pixels; "" if it takes none."""
    names = {parameter.name for parameter in command.parameters}
    if "imageSize" in names:
        return "capture_compressed"
    if {"format", "type"} <= names:
        return "capture_texel" if command.name.startswith("glClear") else "capture_pixels"
    return "capture_bitmap" if re.match("glBitmap|glPolygonStipple", command.name) else ""


def _check_replay(command: Command, rule: Rule) -> None:
    if rule.kind == "write" and "save" not in rule.code:
        raise PolicyError(f"{command.name} changes an object; add a 'save'")
    sizing = _sizing_function(command)
    for parameter in (parameter for parameter in command.parameters if parameter.is_pointer):
        if not parameter.type.startswith("const "):
            if "skip" not in rule.code:
                raise PolicyError(f"{command.name} writes to '{parameter.name}'; add a 'skip'")
        elif sizing and not stored_argument(command, parameter, rule).startswith(sizing):
            raise PolicyError(f"{command.name}: size '{parameter.name}' with {sizing}")


def read_capture_rules(path: Path, registry: Registry, policy: Policy) -> Policy:
    """Every command's class from the policy, with its code from this file."""
    assigned = assign_rules(path, read_rules(path, KEYS), registry)
    rules = {
        name: Rule(rule.kind, code=assigned[name].code if name in assigned else {})
        for name, rule in policy.items()
    }
    for command in select(registry, rules, is_replayed):
        _check_replay(command, rules[command.name])
    return rules
