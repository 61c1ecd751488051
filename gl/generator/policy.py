"""Reads policy.txt, and other files in the format that its header describes."""

import re
from dataclasses import dataclass, field
from fnmatch import filter as filter_names
from pathlib import Path
from typing import Callable

from registry import Command, Registry

CLASSES = tuple("unsupported getter once state write action draw legacy_draw custom".split())
TRACKING_KEYS = ("unless", "before", "after", "result")


class PolicyError(SystemExit):
    """It ends the generator with its message alone."""


@dataclass
class Rule:
    kind: str  # the class
    names: list[str] = field(default_factory=list)
    code: dict[str, str] = field(default_factory=dict)

    @property
    def is_tracked(self) -> bool:
        return any(key in self.code for key in TRACKING_KEYS)

    @property
    def exports_aliases(self) -> bool:
        return self.kind == "draw" or self.is_tracked or "export" in self.code


Policy = dict[str, Rule]


def select(registry: Registry, policy: Policy, test: Callable[[Rule], bool]) -> list[Command]:
    return [command for name, command in registry.commands.items() if test(policy[name])]


def read_rules(path: Path, keys: tuple[str, ...]) -> list[Rule]:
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
            if key.partition(" ")[0] not in keys:
                raise PolicyError(f"{path}:{number}: unknown key '{key}'; use {', '.join(keys)}")
            rules[-1].code[key] = code
    return rules


def match_core(registry: Registry, pattern: str) -> list[str]:
    return filter_names(registry.core & registry.commands.keys(), pattern)


def assign_rules(path: Path, rules: list[Rule], registry: Registry) -> dict[str, Rule]:
    """A command's rule is the one that names it, or the first that matches, or its core's."""
    chosen: dict[str, Rule] = {}
    for rule in rules:
        for name in filter(str.isidentifier, rule.names):
            if name not in registry.commands or name in chosen:
                raise PolicyError(f"{path}: {name} is not in gl.xml, or is named twice")
            chosen[name] = rule
    for rule in rules:
        for pattern in (name for name in rule.names if not name.isidentifier()):
            for name in match_core(registry, pattern):
                chosen.setdefault(name, rule)
    aliases = {c.name: chosen[c.core_name] for c in registry.commands.values()
               if c.core_name in chosen}
    return aliases | chosen


def read_policy(path: Path, registry: Registry) -> Policy:
    """The rule of every command in the registry."""
    chosen = assign_rules(path, read_rules(path, (*TRACKING_KEYS, "draw", "export")), registry)
    for name in registry.commands:
        if re.match("glGet|glIs", name):
            chosen.setdefault(name, Rule("getter"))
    missing = sorted(registry.core & registry.commands.keys() - chosen.keys())
    if missing:
        raise PolicyError(f"{path}: no class for {', '.join(missing)}")
    return {name: chosen.get(name, Rule("unsupported")) for name in registry.commands}
