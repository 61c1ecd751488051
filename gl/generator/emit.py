"""Writes C from the registry and the policy. Each public function gives one file."""

from typing import Callable, Iterable

from policy import CLASSES, Rule, stored_argument
from registry import Command, Parameter, Registry

Policy = dict[str, Rule]

BANNER = "/* Generated from gl.xml and gl/policy.txt. Do not edit. */"

TRACKING_HEADERS = ("feedback", "guard", "lists", "names", "shape", "stand_ins", "track")

# Below this, values are shared by unrelated enums (GL_ZERO, GL_NONE, GL_POINTS).
FIRST_NAMED_ENUM = 0x200


def _file(includes: Iterable[str], *parts: Iterable[str]) -> str:
    lines = [BANNER, *(f'#include "{header}"' for header in includes)]
    for part in parts:
        lines += part
    return "\n".join(lines) + "\n"


def _id(command: Command) -> str:
    return f"GL_ID_{command.name[2:]}"


def _call(command: Command, function: str, arguments: str) -> str:
    return f"((gl_{command.name[2:]}_type *){function})({arguments})"


def _function(prefix: str, command: Command, body: Iterable[str]) -> str:
    statements = "".join(f"    {statement}\n" for statement in body)
    return f"static {command.result} {prefix}{command.name}({command.signature}) {{\n{statements}}}"


def _lookup(name: str, prefix: str, commands: Iterable[Command]) -> str:
    """A switch, not an array of pointers: it costs the loader no relocations."""
    cases = "".join(f"    case {_id(c)}: return (gl_function){prefix}{c.name};\n" for c in commands)
    return (
        f"gl_function {name}(enum gl_id id) {{\n"
        f"    switch (id) {{\n{cases}    default: return NULL;\n    }}\n}}"
    )


def _select(registry: Registry, policy: Policy, test: Callable[[Rule], bool]) -> list[Command]:
    return [command for name, command in registry.commands.items() if test(policy[name])]


def _wrap(command: Command, function: str, after: str, result: str = "result") -> list[str]:
    call = _call(command, function, command.arguments)
    if not command.returns:
        return [f"{call};", f"{after};"]
    return [f"{command.result} result = {call};", f"{after};", f"return {result};"]


def api_header(registry: Registry, policy: Policy) -> str:
    commands = registry.commands.values()
    return _file(
        [],
        ["#pragma once"],
        registry.typedefs,
        (f"#define {enum.name} {enum.value:#x}" for enum in registry.enums),
        ["enum gl_class {", *(f"    GL_CLASS_{kind.upper()}," for kind in CLASSES), "};"],
        ["enum gl_id {", *(f"    {_id(c)}," for c in commands), "    GL_ID_COUNT", "};"],
        (f"typedef {c.result} gl_{c.name[2:]}_type({c.signature});" for c in commands),
        (
            f"#define gl_{c.name[2:]} ((gl_{c.name[2:]}_type *)gl_driver_function({_id(c)}))"
            for c in commands
        ),
    )


def _enum_names(registry: Registry) -> dict[int, str]:
    core = [enum for enum in registry.enums if enum.name in registry.gles_core]
    formats = [enum for enum in registry.enums if "InternalFormat" in enum.groups]
    names: dict[int, str] = {}
    for enum in core + formats:
        if FIRST_NAMED_ENUM <= enum.value <= 0xFFFF and not enum.is_bit:
            names.setdefault(enum.value, enum.name)
    return names


def _tracked_function(command: Command, rule: Rule) -> str:
    driver = f"gl_driver_function({_id(command)})"
    after = rule.code.get("after", "")
    body = _wrap(command, driver, after, rule.code.get("result", "result"))
    unless = [f"if ({rule.code['unless']}) return;"] if "unless" in rule.code else []
    return _function("tracked_", command, [*unless, f"{rule.code.get('before', '')};", *body])


def _draw_field(parameter: Parameter) -> str:
    """Multi-draws pass a list where single draws pass one value."""
    depth = parameter.type.count("*") - (parameter.name in ("indices", "indirect"))
    return parameter.name + ("_list" if depth else "")


def _issue_case(command: Command) -> str:
    arguments = ", ".join(f"draw->{_draw_field(p)}" for p in command.parameters)
    return f"    case {_id(command)}: gl_{command.name[2:]}({arguments}); break;"


def tables_source(registry: Registry, policy: Policy) -> str:
    tracked = _select(registry, policy, lambda rule: rule.is_tracked)
    names = sorted(_enum_names(registry).items())
    return _file(
        [f"gl/{name}.h" for name in TRACKING_HEADERS],
        ["const struct gl_command gl_commands[GL_ID_COUNT] = {"],
        (f'    {{"{name}", GL_CLASS_{rule.kind.upper()}}},' for name, rule in policy.items()),
        ["};", "const struct gl_enum gl_enums[] = {"],
        (f'    {{{value:#x}, "{name}"}},' for value, name in names),
        ["};", f"const size_t gl_enum_count = {len(names)};"],
        (_tracked_function(command, policy[command.name]) for command in tracked),
        [_lookup("gl_tracked_function", "tracked_", tracked)],
        ["void gl_draw_issue(const struct gl_draw *draw) {", "    switch (draw->call) {"],
        map(_issue_case, _select(registry, policy, lambda rule: rule.kind == "draw")),
        ["    default: break;", "    }", "}"],
    )


def _replay_function(command: Command) -> str:
    fields = "".join(f"{p.type} {p.name}; " for p in command.parameters) or "char none; "
    arguments = ", ".join(f"stored->{p.name}" for p in command.parameters)
    return (
        f"struct stored_{command.name} {{ {fields}}};\n"
        f"static void replay_{command.name}(const void *data) {{\n"
        f"    const struct stored_{command.name} *stored = data;\n"
        f"    (void)stored;\n"
        f"    {_call(command, f'gl_forward_function({_id(command)})', arguments)};\n}}"
    )


def _record_function(command: Command, rule: Rule) -> str:
    body = []
    if "instead" in rule.code:
        body.append(f"if ({rule.code['instead']}) return{' 0' if command.returns else ''};")
    if "refuse" in rule.code:
        body.append("record_refuse();")
    body.append(f"{rule.code.get('save', '')};")
    if rule.is_replayed:
        values = ", ".join(stored_argument(command, p, rule) for p in command.parameters) or "0"
        body += [
            f"if (!({rule.code.get('skip', 'false')})) {{",
            f"    struct stored_{command.name} stored = {{{values}}};",
            f"    record_call(replay_{command.name}, &stored, sizeof stored);",
            "}",
        ]
    body += _wrap(command, f"gl_forward_function({_id(command)})", rule.code.get("then", ""))
    return _function("record_", command, body)


def record_source(registry: Registry, policy: Policy) -> str:
    recorded = _select(registry, policy, lambda rule: rule.is_recorded)
    return _file(
        ["frame_debugger/record/record.h", "gl/formats.h"],
        map(_replay_function, _select(registry, policy, lambda rule: rule.is_replayed)),
        (_record_function(command, policy[command.name]) for command in recorded),
        [_lookup("record_function", "record_", recorded)],
    )


def _draw_function(command: Command) -> str:
    fields = {"call": _id(command), "instancecount": "1", "drawcount": "1"}
    fields.update({_draw_field(p): p.name for p in command.parameters})
    names = {p.name for p in command.parameters}
    fields["is_indirect"] = "false" if "count" in names else "true"
    values = ", ".join(f".{name} = {value}" for name, value in fields.items())
    return _function("draw_", command, [f"dispatch_draw(&(struct gl_draw){{{values}}});"])


def _shape_function(command: Command, rule: Rule) -> str:
    body = [
        f"struct gl_shape shape = {rule.code['shape']};",
        "dispatch_before_shape(&shape);",
        _call(command, f"dispatch_onward({_id(command)})", command.arguments) + ";",
        "dispatch_after_shape(&shape);",
    ]
    return _function("draw_", command, body)


def _entry_function(command: Command) -> str:
    call = _call(command, f"dispatch_function({_id(command)})", command.arguments)
    return _function("entry_", command, [f"{'return ' if command.returns else ''}{call};"])


def _exported(registry: Registry, policy: Policy) -> list[Command]:
    """Every export can collide with a name in the app, so only those that apps link to."""
    return [
        command
        for name, command in registry.commands.items()
        if name in registry.core or policy[name].kind == "draw" or policy[name].is_tracked
    ]


def entries_source(registry: Registry, policy: Policy) -> str:
    draws = _select(registry, policy, lambda rule: rule.kind == "draw")
    shapes = _select(registry, policy, lambda rule: rule.kind == "shape")
    return _file(
        ["inject/hooks/dispatch.h"],
        map(_draw_function, draws),
        (_shape_function(command, policy[command.name]) for command in shapes),
        [_lookup("dispatch_draw_function", "draw_", draws + shapes)],
        map(_entry_function, registry.commands.values()),
        [_lookup("dispatch_entry", "entry_", registry.commands.values())],
        (f"EXPORT_AS({c.name}, entry_{c.name});" for c in _exported(registry, policy)),
    )


FILES = {
    "gl_api.h": api_header,
    "gl_tables.c": tables_source,
    "gl_record.c": record_source,
    "gl_entries.c": entries_source,
}
