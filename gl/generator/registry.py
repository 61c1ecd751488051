"""Reads Khronos's gl.xml into plain objects."""

from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

VENDOR_SUFFIXES = ("ARB", "EXT", "KHR", "OES", "ANGLE", "APPLE", "NV")


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    length: str
    group: str  # of the enums that it takes

    @property
    def is_pointer(self) -> bool:
        return "*" in self.type


@dataclass(frozen=True)
class Command:
    name: str
    result: str
    parameters: tuple[Parameter, ...]
    core_name: str  # the command that this one is an alias of, or its own name

    @property
    def returns(self) -> bool:
        return self.result != "void"

    @property
    def signature(self) -> str:
        return ", ".join(f"{p.type} {p.name}" for p in self.parameters) or "void"

    @property
    def arguments(self) -> str:
        return ", ".join(p.name for p in self.parameters)


@dataclass(frozen=True)
class Enum:
    name: str
    value: int
    groups: tuple[str, ...]
    is_bit: bool


@dataclass(frozen=True)
class Registry:
    typedefs: list[str]
    enums: list[Enum]
    commands: dict[str, Command]  # sorted by name
    gles_core: frozenset[str]  # commands and enums of GLES 2.0 to 3.2
    core: frozenset[str]  # those, and those of desktop GL


def _split_declaration(element: Element) -> tuple[str, str]:
    name = element.findtext("name", "")
    text = "".join(element.itertext())
    return name, text[: text.rindex(name)].strip()


def _read_command(element: Element) -> Command:
    name, result = _split_declaration(element.findall("proto")[0])
    parameters = tuple(
        Parameter(*_split_declaration(p), p.get("len", ""), p.get("group", ""))
        for p in element.findall("param")
    )
    aliases = [alias.attrib["name"] for alias in element.findall("alias")]
    return Command(name, result, parameters, aliases[0] if aliases else name)


def _fold_alias(command: Command, commands: dict[str, Command]) -> Command:
    """Gives an alias its core command's parameter names, so that one policy serves both.

    gl.xml leaves out aliases that differ in small print, so a vendor suffix counts as one too.
    """
    candidates = [command.core_name]
    candidates += [command.name.removesuffix(suffix) for suffix in VENDOR_SUFFIXES]
    for name in candidates:
        core = commands.get(name)
        if name != command.name and core and len(core.parameters) == len(command.parameters):
            renamed = tuple(
                replace(theirs, type=own.type)
                for own, theirs in zip(command.parameters, core.parameters)
            )
            return replace(command, parameters=renamed, core_name=name)
    return replace(command, core_name=command.name)


def _read_enums(root: Element) -> list[Enum]:
    enums: dict[str, Enum] = {}
    for block in root.findall("enums"):
        for element in block.findall("enum"):
            name = element.attrib["name"]
            groups = tuple(element.get("group", "").split(","))
            value = int(element.attrib["value"], 0)
            enums.setdefault(name, Enum(name, value, groups, block.get("type") == "bitmask"))
    return list(enums.values())


def _required(root: Element, api: str) -> frozenset[str]:
    elements = root.findall(f"feature[@api='{api}']/require/*[@name]")
    return frozenset(element.attrib["name"] for element in elements)


def read_registry(path: Path) -> Registry:
    root = ElementTree.parse(path).getroot()
    unfolded = {c.name: c for c in map(_read_command, root.findall("commands/command"))}
    return Registry(
        typedefs=["".join(element.itertext()) for element in root.findall("types/type")],
        enums=_read_enums(root),
        commands={name: _fold_alias(unfolded[name], unfolded) for name in sorted(unfolded)},
        gles_core=_required(root, "gles2"),
        core=_required(root, "gles2") | _required(root, "gl"),
    )
