"""Usage: generate_capture.py GL_XML POLICY RULES CAPTURE_C PARAMETERS_C

Writes the C that captures calls and replays them, and the tables that describe their parameters.
PYTHONPATH must have gl/generator.
"""

import re
import sys
from pathlib import Path

from c_code import c_call, c_file, c_function, c_id, c_lookup, c_wrap, draw_field
from capture_rules import is_captured, is_replayed, read_capture_rules, stored_argument
from policy import Policy, Rule, read_policy, select
from registry import Command, Parameter, Registry, read_registry

COPIERS = ("capture_copy(", "capture_parameter(", "capture_control_points(")
SCALARS = {
    "GL_FLOAT": ("GLfloat", "GLclampf"),
    "GL_DOUBLE": ("GLdouble", "GLclampd"),
    "GL_BYTE": ("GLbyte",),
    "GL_UNSIGNED_BYTE": ("GLubyte", "GLboolean"),
    "GL_SHORT": ("GLshort",),
    "GL_UNSIGNED_SHORT": ("GLushort",),
    "GL_INT": ("GLint", "GLsizei"),
    "GL_UNSIGNED_INT": ("GLuint", "GLenum", "GLbitfield", "GLhandleARB"),
    "GL_INT64_ARB": ("GLint64", "GLuint64"),
    "GL_POINTER_SIZED": ("GLintptr", "GLsizeiptr", "GLintptrARB", "GLsizeiptrARB"),
}
SCALAR_OF = {name: scalar for scalar, names in SCALARS.items() for name in names}
STYLES = {"GLenum": "ENUM", "GLbitfield": "BITS", "GLboolean": "BOOLEAN"}
BUFFERS = ("buffer", "readBuffer", "writeBuffer")
CONTAINERS = {
    "framebuffer": "GL_OBJECT_FRAMEBUFFER",
    "readFramebuffer": "GL_OBJECT_FRAMEBUFFER",
    "drawFramebuffer": "GL_OBJECT_FRAMEBUFFER",
    "array": "GL_OBJECT_VERTEX_ARRAY",
    "vaobj": "GL_OBJECT_VERTEX_ARRAY",
    "xfb": "GL_OBJECT_FEEDBACK",
    "pipeline": "GL_OBJECT_PIPELINE",
}
ADDRESSES = ("pointer", "indices", "indirect", "sync")


def _forward(command: Command) -> str:
    return f"gl_forward_function({c_id(command)})"


def _stored_struct(command: Command) -> str:
    fields = "".join(f"{p.type} {p.name}; " for p in command.parameters) or "char none; "
    return f"struct stored_{command.name} {{ {fields}}};"


def _container_kind(command: Command, parameter: Parameter) -> str:
    """The kind of unshared object that the parameter names; "" for none."""
    if parameter.type != "GLuint":
        return ""
    if parameter.name == "id" and command.name.startswith("glBindTransformFeedback"):
        return "GL_OBJECT_FEEDBACK"
    return CONTAINERS.get(parameter.name, "")


def _replayed_argument(command: Command, parameter: Parameter) -> str:
    """A replay binds the substitute of each buffer and container."""
    if kind := _container_kind(command, parameter):
        return f"substitute_container({kind}, stored->{parameter.name})"
    if parameter.type == "GLuint" and parameter.name in BUFFERS:
        return f"substitute_of(stored->{parameter.name})"
    return "buffers" if parameter.name == "buffers" else f"stored->{parameter.name}"


def _replay_function(command: Command) -> str:
    arguments = [_replayed_argument(command, parameter) for parameter in command.parameters]
    body = [f"{c_call(command, _forward(command), ', '.join(arguments))};"]
    if "buffers" in arguments:
        body = ["GLuint *buffers = substitutes_of(stored->buffers);", *body, "free(buffers);"]
    body = [f"const struct stored_{command.name} *stored = data;", "(void)stored;", *body]
    statements = "".join(f"    {statement}\n" for statement in body)
    return f"static void replay_{command.name}(const void *data) {{\n{statements}}}"


def _capture_function(command: Command, rule: Rule) -> str:
    values = ", ".join(stored_argument(command, p, rule) for p in command.parameters) or "0"
    skip = rule.code.get("skip", "false")
    replay = f"({skip}) ? NULL : replay_{command.name}" if is_replayed(rule) else "NULL"
    body = ["capture_refuse();"] if "refuse" in rule.code else []
    body += [
        "struct capture_cost cost = capture_cost_begin();",
        f"{rule.code.get('save', '')};",
        f"struct stored_{command.name} stored = {{{values}}};",
        f"{rule.code.get('mark', '')};",
        f"capture_command({replay}, &stored, sizeof stored);",
        "capture_cost_end(cost);",
    ]
    if "instead" in rule.code:
        body.append(f"if ({rule.code['instead']}) return{' 0' if command.returns else ''};")
    after = ["capture_outcome()"]
    if "then" in rule.code:
        after += ["cost = capture_cost_begin()", rule.code["then"], "capture_cost_end(cost)"]
    after += [
        f"capture_use_container({kind}, {parameter.name})"
        for parameter in command.parameters
        if is_replayed(rule) and (kind := _container_kind(command, parameter))
    ]
    body += c_wrap(command, _forward(command), "; ".join(after))
    return c_function("capture_", command, body)


def capture_source(registry: Registry, rules: Policy) -> str:
    captured = select(registry, rules, is_captured)
    return c_file(
        ["frame_debugger/gl/capture/hooks.h", "frame_debugger/gl/substitutes.h", "gl/formats.h"],
        ['#include "frame_debugger/gl/capture/cost.h"', "#include <stdlib.h>"],
        map(_stored_struct, captured),
        map(_replay_function, select(registry, rules, is_replayed)),
        (_capture_function(command, rules[command.name]) for command in captured),
        [c_lookup("capture_function", "capture_", captured)],
    )


def _base_type(parameter: Parameter) -> str:
    return re.sub(r"const|[* ]", "", parameter.type)


def _form(command: Command, parameter: Parameter, rule: Rule) -> str:
    is_number = _base_type(parameter) in SCALAR_OF
    if not parameter.is_pointer and is_number:
        return "VALUE"
    if rule.kind == "draw":
        stored = COPIERS[0] if draw_field(parameter).endswith("_list") else ""
    else:
        stored = stored_argument(command, parameter, rule)
    if stored.startswith("capture_text("):
        return "TEXT"
    if stored.startswith(COPIERS):
        return "LIST" if is_number else "BYTES"
    return "ADDRESS" if parameter.name in ADDRESSES else "OPAQUE"


def _style(parameter: Parameter) -> str:
    if parameter.name == "internalformat":
        return "ENUM"
    is_setting = parameter.name in ("param", "params")
    return STYLES.get(_base_type(parameter), "SETTING" if is_setting else "NUMBER")


def _parameter_row(command: Command, parameter: Parameter, rule: Rule, groups: list[str]) -> str:
    if rule.kind == "draw":
        offset = f"offsetof(struct gl_draw, {draw_field(parameter)})"
    else:
        offset = f"offsetof(struct stored_{command.name}, {parameter.name})"
    scalar = SCALAR_OF.get(_base_type(parameter), "GL_NONE")
    if rule.kind == "draw" and draw_field(parameter) == "drawcount":
        scalar = "GL_POINTER_SIZED"
    group = groups.index(parameter.group) if parameter.group in groups else -1
    return (
        f'    {{"{parameter.name}", CALL_FORM_{_form(command, parameter, rule)}, '
        f"CALL_STYLE_{_style(parameter)}, {scalar}, {offset}, {group}}},"
    )


def parameters_source(registry: Registry, rules: Policy) -> str:
    listed = select(registry, rules, lambda rule: rule.kind != "unsupported")
    # Bits and small values mean different things to different parameters.
    ambiguous = [
        enum
        for enum in registry.enums
        if enum.name in registry.core and 0 <= enum.value <= 0xFFFFFFFF
        if enum.is_bit or enum.value < 0x200
    ]
    groups = sorted({group for enum in ambiguous for group in enum.groups if group})
    rows: list[str] = []
    spans = []
    for command in listed:
        spans.append(f"    [{c_id(command)}] = {{{len(rows)}, {len(command.parameters)}}},")
        rule = rules[command.name]
        rows += [_parameter_row(command, p, rule, groups) for p in command.parameters]
    names = [
        f'    {{{groups.index(group)}, {enum.value:#x}, "{enum.name}"}},'
        for enum in ambiguous
        for group in enum.groups
        if group
    ]
    return c_file(
        ["frame_debugger/gl/parameters.h", "gl/draw.h"],
        map(_stored_struct, listed),
        ["const struct call_parameter call_parameters[] = {", *rows, "};"],
        ["const struct call_signature call_signatures[GL_ID_COUNT] = {", *spans, "};"],
        ["const struct call_name call_names[] = {", *names, "};"],
        [f"const size_t call_name_count = {len(names)};"],
    )


def main() -> None:
    gl_xml, policy_file, rules_file, capture_c, parameters_c = map(Path, sys.argv[1:])
    registry = read_registry(gl_xml)
    rules = read_capture_rules(rules_file, registry, read_policy(policy_file, registry))
    capture_c.write_text(capture_source(registry, rules))
    parameters_c.write_text(parameters_source(registry, rules))


if __name__ == "__main__":
    main()
