"""Writes C from the registry and the policy. Each public function gives one file."""

from pathlib import Path

import emit_capture
from c_code import c_call, c_file, c_function, c_id, c_lookup, c_wrap, draw_field
from policy import CLASSES, Policy, Rule, read_notes, select
from registry import Command, Registry


NOTES = Path(__file__).parents[2] / "inject" / "gl" / "notes.txt"
TRACKING_HEADERS = ("feedback", "guard", "lists", "names", "legacy_draw", "tiny_textures", "track")

# Below this, values are shared by unrelated enums (GL_ZERO, GL_NONE, GL_POINTS).
FIRST_NAMED_ENUM = 0x200
MAX_ENUM_NAME = 69  # as struct gl_enum has room for


def api_header(registry: Registry, policy: Policy) -> str:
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
        [f"gl/{name}.h" for name in TRACKING_HEADERS],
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


def _draw_function(command: Command) -> str:
    fields = {"call": c_id(command), "instancecount": "1", "drawcount": "1"}
    fields.update({draw_field(p): p.name for p in command.parameters})
    names = {p.name for p in command.parameters}
    fields["is_indirect"] = "false" if "count" in names else "true"
    values = ", ".join(f".{name} = {value}" for name, value in fields.items())
    return c_function("draw_", command, [f"dispatch_draw(&(struct gl_draw){{{values}}});"])


def _shape_function(command: Command, rule: Rule) -> str:
    body = [
        f"struct gl_legacy_draw shape = {rule.code['shape']};",
        "dispatch_before_legacy_draw(&shape);",
        c_call(command, f"dispatch_onward({c_id(command)})", command.arguments) + ";",
        "dispatch_after_legacy_draw(&shape);",
    ]
    return c_function("draw_", command, body)


def _types(command: Command) -> tuple[str, ...]:
    return (command.result, *(parameter.type for parameter in command.parameters))


def _slow_function(command: Command) -> str:
    """It serves every command of these types, which keeps the entries small."""
    packed = f"struct slow_{command.name}"
    fields = [f"{parameter.type} {parameter.name};" for parameter in command.parameters]
    fields.append(f"{command.result if command.returns else 'int'} returned;")
    unpacked = ", ".join(f"own->{parameter.name}" for parameter in command.parameters)
    keep = "own->returned = " if command.returns else "(void)own; "
    run = [
        f"static void run_{command.name}(void *data) {{",
        f"    {packed} *own = data;",
        "    struct dispatched call = dispatch_enter();",
        f"    {keep}{c_call(command, 'call.function', unpacked)};",
        "    dispatch_leave(&call);",
        "}",
    ]
    body = [
        f"{packed} own = {{{command.arguments or 0}}};",
        f"dispatch_run(run_{command.name}, &own);",
        *(["return own.returned;"] if command.returns else []),
    ]
    declaration = f"{packed} {{ {' '.join(fields)} }};"
    return "\n".join([declaration, *run, c_function("slow_", command, body)])


def _plain_draw(command: Command) -> list[str]:
    fields = {draw_field(p): p.name for p in command.parameters}
    if "count" not in fields:
        return []
    size = f"{fields['mode']}, {fields['count']}, {fields.get('instancecount', '1')}"
    return [
        f"gl_function plain = plain_draw({c_id(command)}, {size});",
        f"if (plain) {{ {c_call(command, 'plain', command.arguments)}; return; }}",
    ]


def _entry_function(command: Command, rule: Rule, slow: Command, notes: list[Rule]) -> str:
    function = f"dispatch_function({c_id(command)}, (gl_function)slow_{slow.name})"
    start = _plain_draw(command) if rule.kind == "draw" else []
    start += [f"const enum gl_id call = {c_id(command)};", "(void)call;"] if notes else []
    start += [f"{note.code['before']};" for note in notes if "before" in note.code]
    after = "; ".join(note.code["after"] for note in notes if "after" in note.code)
    return c_function("entry_", command, [*start, *c_wrap(command, function, after)])


def _exported(registry: Registry, policy: Policy) -> list[Command]:
    """Every export can collide with a name in the app, so only those that apps link to."""
    return [
        command
        for name, command in registry.commands.items()
        if name in registry.core or policy[name].exports_aliases
    ]


def entries_source(registry: Registry, policy: Policy) -> str:
    draws = select(registry, policy, lambda rule: rule.kind == "draw")
    shapes = select(registry, policy, lambda rule: rule.kind == "shape")
    by_types = {_types(command): command for command in registry.commands.values()}
    notes = read_notes(NOTES, registry)
    return c_file(
        ["inject/gl/hooks/dispatch.h", "inject/gl/hooks/notes.h", "inject/gl/hooks/plain_draw.h"],
        map(_draw_function, draws),
        (_shape_function(command, policy[command.name]) for command in shapes),
        [c_lookup("dispatch_draw_function", "draw_", draws + shapes)],
        map(_slow_function, by_types.values()),
        (_entry_function(c, policy[c.name], by_types[_types(c)], notes[c.name])
         for c in registry.commands.values()),
        [c_lookup("dispatch_entry", "entry_", registry.commands.values())],
        (f"EXPORT_AS({c.name}, entry_{c.name});" for c in _exported(registry, policy)),
    )


FILES = {
    "gl_api.h": api_header,
    "gl_tables.c": tables_source,
    "gl_capture.c": emit_capture.capture_source,
    "gl_parameters.c": emit_capture.parameters_source,
    "gl_entries.c": entries_source,
}
