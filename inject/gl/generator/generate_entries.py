"""Usage: generate_entries.py GL_XML POLICY NOTES ENTRIES_C

Writes the entry points that the app calls. PYTHONPATH must have gl/generator.
"""

import sys
from pathlib import Path

from c_code import c_call, c_file, c_function, c_id, c_lookup, c_wrap, draw_field
from policy import Policy, PolicyError, Rule, match_core, read_policy, read_rules, select
from registry import Command, Registry, read_registry

Notes = dict[str, list[Rule]]


def read_notes(path: Path, registry: Registry) -> Notes:
    """Every rule that names each command."""
    notes: Notes = {name: [] for name in registry.commands}
    for rule in read_rules(path, ("before", "after")):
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
    return c_function("entry_", command, [*start, *c_wrap(command, function, after)])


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
