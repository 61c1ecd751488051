"""Reads policy.txt and notes.txt, whose headers describe the format."""

import re
from dataclasses import dataclass, field
from fnmatch import filter as filter_names
from pathlib import Path
from typing import Callable

from registry import Command, Parameter, Registry

CLASSES = ("unsupported", "getter", "once", "state", "write", "action", "draw", "shape", "custom")
REPLAYED_CLASSES = ("state", "write", "action", "shape")
TRACKING_KEYS = ("unless", "before", "after", "result")
RECORDING_KEYS = ("instead", "save", "mark", "skip", "then", "refuse")
KEYS = (*TRACKING_KEYS, *RECORDING_KEYS, "shape", "export")


class PolicyError(Exception):
    pass


@dataclass
class Rule:
    kind: str
    names: list[str] = field(default_factory=list)
    code: dict[str, str] = field(default_factory=dict)

    @property
    def is_replayed(self) -> bool:
        return self.kind in REPLAYED_CLASSES and "refuse" not in self.code

    @property
    def is_tracked(self) -> bool:
        return any(key in self.code for key in TRACKING_KEYS)

    @property
    def exports_aliases(self) -> bool:
        return self.kind == "draw" or self.is_tracked or "export" in self.code

    @property
    def is_recorded(self) -> bool:
        return self.kind not in ("unsupported", "draw")


Policy = dict[str, Rule]


def select(registry: Registry, policy: Policy, test: Callable[[Rule], bool]) -> list[Command]:
    return [command for name, command in registry.commands.items() if test(policy[name])]


def _parse(path: Path) -> list[Rule]:
    rules: list[Rule] = []
    kind = ""
    pending = ""
    for number, line in enumerate(path.read_text().splitlines(), 1):
        line, pending = pending + line, ""
        if line.endswith("\\"):
            pending = line[:-1]
            continue
        if not line.strip() or line.startswith("#"):
            continue
        if line.startswith("["):
            kind = line.strip("[] ")
            if kind not in CLASSES:
                raise PolicyError(f"{path}:{number}: '{kind}' is not one of {', '.join(CLASSES)}")
        elif not line.startswith(" "):
            rules.append(Rule(kind, line.split()))
        else:
            key, _, code = line.strip().partition(": ")
            if key not in KEYS and not key.startswith("arg "):
                raise PolicyError(f"{path}:{number}: unknown key '{key}'")
            rules[-1].code[key] = code
    return rules


def stored_argument(command: Command, parameter: Parameter, rule: Rule) -> str:
    """The C expression that a recording keeps for one parameter."""
    if f"arg {parameter.name}" in rule.code:
        return rule.code[f"arg {parameter.name}"]
    if not parameter.is_pointer:
        return parameter.name
    is_sized = re.fullmatch(r"\w+(\*\d+)?", parameter.length)
    if not rule.is_replayed:
        # It is kept only to be shown.
        if parameter.type == "const GLchar *" and parameter.name == "name":
            return "capture_text(name, -1)"
        if not is_sized or parameter.type != "const GLuint *":
            return parameter.name
    if not is_sized:
        raise PolicyError(f"{command.name}: gl.xml cannot size '{parameter.name}'; add an 'arg'")
    item_size = "" if "void" in parameter.type else f" * (int64_t)sizeof *{parameter.name}"
    return f"capture_copy({parameter.name}, (int64_t){parameter.length}{item_size})"


def _sizing_function(command: Command) -> str:
    """The one that can size the command's pixels; "" if it takes none."""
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


def _is_pattern(name: str) -> bool:
    return not name.isidentifier()


def read_notes(path: Path, registry: Registry) -> dict[str, list[Rule]]:
    """The rules of notes.txt that each command gets."""
    core = sorted(registry.core & registry.commands.keys())
    notes: dict[str, list[Rule]] = {name: [] for name in registry.commands}
    for rule in _parse(path):
        names: set[str] = set()
        for name in rule.names:
            found = filter_names(core, name) if _is_pattern(name) else {name} & notes.keys()
            if not found:
                raise PolicyError(f"{path}: {name} is not in gl.xml")
            names.update(found)
        for command in registry.commands.values():
            if command.name in names or command.core_name in names:
                notes[command.name].append(rule)
    return notes


def read_policy(path: Path, registry: Registry) -> dict[str, Rule]:
    """The rule of every command in the registry."""
    rules = _parse(path)
    chosen: dict[str, Rule] = {}
    for rule in rules:
        for name in (name for name in rule.names if not _is_pattern(name)):
            if name not in registry.commands or name in chosen:
                raise PolicyError(f"{path}: {name} is not in gl.xml, or is named twice")
            chosen[name] = rule
    core = sorted(registry.core & registry.commands.keys())
    for rule in rules:
        for pattern in (name for name in rule.names if _is_pattern(name)):
            for name in filter_names(core, pattern):
                chosen.setdefault(name, rule)

    def rule_of(command: Command) -> Rule:
        fallback = "getter" if re.match("glGet|glIs", command.name) else "unsupported"
        return chosen.get(command.name) or chosen.get(command.core_name) or Rule(fallback)

    policy = {name: rule_of(command) for name, command in registry.commands.items()}
    named = chosen.keys() | {name for name, rule in policy.items() if rule.kind != "unsupported"}
    missing = [name for name in core if name not in named]
    if missing:
        raise PolicyError(f"{path}: no class for {', '.join(missing)}")
    for command in select(registry, policy, lambda rule: rule.is_replayed):
        _check_replay(command, policy[command.name])
    return policy
