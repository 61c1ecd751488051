"""Usage: generate_tables.py GL_XML POLICY API_H TABLES_C

Writes GL's types and names, each command's class, and the functions that track state.
"""

import sys
from pathlib import Path

from c_code import c_file, c_function, c_id, c_lookup, c_wrap, draw_field
from policy import CLASSES, Policy, Rule, read_policy, select
from registry import Command, Registry, read_registry

TRACKING_HEADERS = [
    "gl/feedback.h",
    "gl/guard.h",
    "gl/lists.h",
    "gl/names.h",
    "gl/legacy_draw.h",
    "gl/tiny_textures.h",
    "gl/multiview.h",
    "gl/restart.h",
    "gl/track.h",
]

# Below this, values are shared by unrelated enums (GL_ZERO, GL_NONE, GL_POINTS).
FIRST_NAMED_ENUM = 0x200
MAX_ENUM_NAME = 69  # as struct gl_enum has room for


def api_header(registry: Registry) -> str:
    commands = registry.commands.values()
    return c_file(
        [],
        ["#pragma once"],
        registry.typedefs,
        (f"#define {enum.name} {enum.value:#x}" for enum in registry.enums),
        ["enum gl_class {", *(f"    GL_CLASS_{kind.upper()}," for kind in CLASSES), "};"],
        ["enum gl_id {", *(f"    {c_id(c)}," for c in commands), "    GL_ID_COUNT", "};"],
        (f"typedef {c.result} gl_{c.name[2:]}_type({c.signature});" for c in commands),
        (
            f"#define gl_{c.name[2:]} ((gl_{c.name[2:]}_type *)gl_driver_function({c_id(c)}))"
            for c in commands
        ),
    )


def _enum_names(registry: Registry) -> dict[int, str]:
    core = [enum for enum in registry.enums if enum.name in registry.gles_core]
    formats = [enum for enum in registry.enums if "InternalFormat" in enum.groups]
    names: dict[int, str] = {}
    desktop = [enum for enum in registry.enums if enum.name in registry.core]
    for enum in core + desktop + formats + registry.enums:
        is_plain = FIRST_NAMED_ENUM <= enum.value <= 0xFFFF and not enum.is_bit
        if is_plain and len(enum.name) <= MAX_ENUM_NAME:
            names.setdefault(enum.value, enum.name)
    return names


def _tracked_function(command: Command, rule: Rule) -> str:
    driver = f"gl_driver_function({c_id(command)})"
    after = rule.code.get("after", "")
    body = c_wrap(command, driver, after, rule.code.get("result", "result"))
    unless = [f"if ({rule.code['unless']}) return;"] if "unless" in rule.code else []
    return c_function("tracked_", command, [*unless, f"{rule.code.get('before', '')};", *body])


def _issue_case(command: Command) -> str:
    arguments = ", ".join(f"draw->{draw_field(p)}" for p in command.parameters)
    return f"    case {c_id(command)}: gl_{command.name[2:]}({arguments}); break;"


def tables_source(registry: Registry, policy: Policy) -> str:
    tracked = select(registry, policy, lambda rule: rule.is_tracked)
    names = sorted(_enum_names(registry).items())
    return c_file(
        TRACKING_HEADERS,
        ["const struct gl_command gl_commands[GL_ID_COUNT] = {"],
        (f'    {{"{name}", GL_CLASS_{rule.kind.upper()}}},' for name, rule in policy.items()),
        ["};", "const struct gl_enum gl_enums[] = {"],
        (f'    {{{value:#x}, "{name}"}},' for value, name in names),
        ["};", f"const size_t gl_enum_count = {len(names)};"],
        (_tracked_function(command, policy[command.name]) for command in tracked),
        [c_lookup("gl_tracked_function", "tracked_", tracked)],
        ["void gl_draw_issue(const struct gl_draw *draw) {", "    switch (draw->call) {"],
        map(_issue_case, select(registry, policy, lambda rule: rule.kind == "draw")),
        ["    default: break;", "    }", "}"],
    )


def main() -> None:
    gl_xml, policy_file, api_h, tables_c = map(Path, sys.argv[1:])
    registry = read_registry(gl_xml)
    policy = read_policy(policy_file, registry)
    api_h.write_text(api_header(registry))
    tables_c.write_text(tables_source(registry, policy))


if __name__ == "__main__":
    main()
