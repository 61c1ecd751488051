"""Usage: generate_entries.py GL_XML POLICY NOTES ENTRIES_C

Writes the entry points that the app calls. PYTHONPATH must have gl/generator.
"""

import re
import sys
from pathlib import Path

from c_code import c_call, c_file, c_function, c_id, c_lookup, c_wrap, draw_field
from policy import Policy, PolicyError, Rule, match_core, read_policy, read_rules, select
from registry import Command, Parameter, Registry, read_registry

Notes = dict[str, list[Rule]]

# The commands that a legacy draw can be made of. See inject/gl/hooks/repeats.h.
REPEATED = re.compile(
    r"gl(Begin|End|CallList|ArrayElement|EdgeFlagv?|Eval(Mesh|Point)[12]|Material[fi]v?"
    r"|(Rect|FogCoord)[dfis]v?"
    r"|(Vertex|Color|SecondaryColor|Normal|TexCoord|MultiTexCoord|EvalCoord|VertexAttribI?)"
    r"[1-4]N?u?[bdfis]v?)"
)


def read_notes(path: Path, registry: Registry) -> Notes:
    """Every rule that names each command."""
    notes: Notes = {name: [] for name in registry.commands}
    for rule in read_rules(path, ("before", "after", "timed")):
        names: set[str] = set()
        for name in rule.names:
            found = {name} & notes.keys() or match_core(registry, name)
            if not found:
                raise PolicyError(f"{path}: {name} is not in gl.xml")
            names.update(found)
        for command in registry.commands.values():
            if command.name in names or command.core_name in names:
                notes[command.name].append(rule)
    return notes


def _draw_function(command: Command) -> str:
    fields = {"call": c_id(command), "instancecount": "1", "drawcount": "1"}
    fields.update({draw_field(p): p.name for p in command.parameters})
    names = {p.name for p in command.parameters}
    fields["is_indirect"] = "false" if "count" in names else "true"
    values = ", ".join(f".{name} = {value}" for name, value in fields.items())
    return c_function("draw_", command, [f"dispatch_draw(&(struct gl_draw){{{values}}});"])


def _legacy_draw_function(command: Command, rule: Rule) -> str:
    body = [
        f"struct gl_legacy_draw draw = {rule.code['draw']};",
        "dispatch_before_legacy_draw(&draw);",
        c_call(command, f"dispatch_onward({c_id(command)})", command.arguments) + ";",
        "dispatch_after_legacy_draw(&draw);",
    ]
    return c_function("draw_", command, body)


def _types(command: Command) -> tuple[str, ...]:
    return (command.result, *(parameter.type for parameter in command.parameters))


def _slow_function(command: Command) -> str:
    """It serves every command of these types, which keeps the entries small."""
    struct = f"struct slow_{command.name}"
    fields = [f"{parameter.type} {parameter.name};" for parameter in command.parameters]
    fields.append(f"{command.result if command.returns else 'int'} returned;")
    unpacked = ", ".join(f"own->{parameter.name}" for parameter in command.parameters)
    keep = "own->returned = " if command.returns else "(void)own; "
    run = [
        f"static void run_{command.name}(void *data) {{",
        f"    {struct} *own = data;",
        "    struct dispatched call = dispatch_enter();",
        f"    {keep}{c_call(command, 'call.function', unpacked)};",
        "    dispatch_leave(&call);",
        "}",
    ]
    body = [
        f"{struct} own = {{{command.arguments or 0}}};",
        f"dispatch_run(run_{command.name}, &own);",
        *(["return own.returned;"] if command.returns else []),
    ]
    declaration = f"{struct} {{ {' '.join(fields)} }};"
    return "\n".join([declaration, *run, c_function("slow_", command, body)])


def _plain_draw(command: Command) -> list[str]:
    fields = {draw_field(p): p.name for p in command.parameters}
    if "count" not in fields:
        return []
    size = f"{fields['mode']}, {fields['count']}, {fields.get('instancecount', '1')}"
    index_type = fields.get("type", "GL_NONE")
    return [
        f"gl_function plain = plain_draw({c_id(command)}, {size}, {index_type});",
        f"if (plain) {{ {c_call(command, 'plain', command.arguments)}; return; }}",
    ]


def _entry_function(command: Command, rule: Rule, slow: Command, notes: list[Rule]) -> str:
    function = f"dispatch_function({c_id(command)}, (gl_function)slow_{slow.name})"
    start = _plain_draw(command) if rule.kind == "draw" else []
    start += [f"const enum gl_id call = {c_id(command)};", "(void)call;"] if notes else []
    after = "; ".join(note.code["after"] for note in notes if "after" in note.code)
    if after:
        start.append("enum frame_part part = time_account_begin_notes(call_clock_is_on());")
        after += ";\n    time_account_end_notes(part)"
    start += [f"{note.code['before']};" for note in notes if "before" in note.code]
    activity = next((note.code["timed"] for note in notes if "timed" in note.code), None)
    if activity:
        start.append("struct slow_call slow = slow_call_begin();")
        after = f"slow_call_end(slow, {activity}, gl_commands[call].name);\n    {after}"
    return c_function("entry_", command, [*start, *c_wrap(command, function, after)])


def _is_repeated(command: Command) -> bool:
    return bool(REPEATED.fullmatch(command.core_name))


def _array_length(parameter: Parameter) -> str:
    return parameter.length if parameter.length.isdigit() else "repeats_material_count(pname)"


def _shape(command: Command) -> tuple[str, ...]:
    return tuple(f"{p.type} {p.length}" for p in command.parameters)


def _recorder_function(command: Command) -> str:
    """It serves every command of this shape. No array has more than four elements."""
    struct = f"struct repeated_{command.name}"
    fields, copies = [], []
    for parameter in command.parameters:
        name = parameter.name
        if parameter.is_pointer:
            fields.append(f"{parameter.type.replace('const', '').strip(' *')} {name}[4];")
            size = f"{_array_length(parameter)} * sizeof *{name}"
            copies.append(f"if ({name}) {{ memcpy(own.{name}, {name}, {size}); }}")
        else:
            fields.append(f"{parameter.type} {name};")
            copies.append(f"own.{name} = {name};")
    unpacked = ", ".join(f"own->{parameter.name}" for parameter in command.parameters)
    onward = f"repeats_add(play_{command.name}, &own, sizeof own)"
    body = [f"{struct} own = {{0}};", *copies, c_call(command, onward, command.arguments) + ";"]
    return "\n".join([
        f"{struct} {{ {' '.join(fields) or 'char none;'} }};",
        f"static void play_{command.name}(gl_function function, const void *data) {{",
        f"    const {struct} *own = data;",
        "    (void)own;",
        f"    {c_call(command, 'function', unpacked)};",
        "}",
        c_function("record_", command, body),
    ])


def _recorders(registry: Registry) -> list[str]:
    commands = list(filter(_is_repeated, registry.commands.values()))
    by_shape = {_shape(command): command for command in commands}
    cases = [
        f"    case {c_id(c)}: return (gl_function)record_{by_shape[_shape(c)].name};"
        for c in commands
    ]
    return [
        *map(_recorder_function, by_shape.values()),
        "gl_function repeats_recorder(enum gl_id id) {",
        "    switch (id) {",
        *cases,
        "    default: return NULL;\n    }\n}",
    ]


def _exported(registry: Registry, policy: Policy) -> list[Command]:
    """Every export can collide with a name in the app, so only those that apps link to."""
    return [
        command
        for name, command in registry.commands.items()
        if name in registry.core or policy[name].exports_aliases
    ]


def entries_source(registry: Registry, policy: Policy, notes: Notes) -> str:
    draws = select(registry, policy, lambda rule: rule.kind == "draw")
    legacy_draws = select(registry, policy, lambda rule: rule.kind == "legacy_draw")
    by_types = {_types(command): command for command in registry.commands.values()}
    return c_file(
        ["inject/gl/hooks/dispatch.h", "inject/gl/hooks/notes.h", "inject/gl/hooks/plain_draw.h"],
        map(_draw_function, draws),
        (_legacy_draw_function(command, policy[command.name]) for command in legacy_draws),
        [c_lookup("dispatch_draw_function", "draw_", draws + legacy_draws)],
        _recorders(registry),
        map(_slow_function, by_types.values()),
        (_entry_function(c, policy[c.name], by_types[_types(c)], notes[c.name])
         for c in registry.commands.values()),
        [c_lookup("dispatch_entry", "entry_", registry.commands.values())],
        (f"EXPORT_AS({c.name}, entry_{c.name});" for c in _exported(registry, policy)),
    )


def main() -> None:
    gl_xml, policy_file, notes_file, entries_c = map(Path, sys.argv[1:])
    registry = read_registry(gl_xml)
    policy = read_policy(policy_file, registry)
    entries_c.write_text(entries_source(registry, policy, read_notes(notes_file, registry)))


if __name__ == "__main__":
    main()
