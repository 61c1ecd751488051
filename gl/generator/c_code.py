"""The pieces of C that the generated files are made of."""

from typing import Iterable

from registry import Command, Parameter

BANNER = "/* Generated from gl.xml and gl/policy.txt. Do not edit. */"


def c_file(includes: Iterable[str], *parts: Iterable[str]) -> str:
    lines = [BANNER, *(f'#include "{header}"' for header in includes)]
    for part in parts:
        lines += part
    return "\n".join(lines) + "\n"


def c_id(command: Command) -> str:
    return f"GL_ID_{command.name[2:]}"


def c_call(command: Command, function: str, arguments: str) -> str:
    return f"((gl_{command.name[2:]}_type *){function})({arguments})"


def c_function(prefix: str, command: Command, body: Iterable[str]) -> str:
    statements = "".join(f"    {statement}\n" for statement in body)
    return f"static {command.result} {prefix}{command.name}({command.signature}) {{\n{statements}}}"


def c_lookup(name: str, prefix: str, commands: Iterable[Command]) -> str:
    """A switch, not an array of pointers: it costs the loader no relocations."""
    cases = "".join(
        f"    case {c_id(c)}: return (gl_function){prefix}{c.name};\n" for c in commands
    )
    return (
        f"gl_function {name}(enum gl_id id) {{\n"
        f"    switch (id) {{\n{cases}    default: return NULL;\n    }}\n}}"
    )


def c_wrap(command: Command, function: str, after: str, result: str = "result") -> list[str]:
    call = c_call(command, function, command.arguments)
    if not command.returns:
        return [f"{call};", f"{after};"]
    return [f"{command.result} result = {call};", f"{after};", f"return {result};"]


def draw_field(parameter: Parameter) -> str:
    """Its name in struct gl_draw. Multi-draws pass a list where single draws pass one value."""
    depth = parameter.type.count("*") - (parameter.name in ("indices", "indirect"))
    return parameter.name + ("_list" if depth else "")
