"""Write the C table of GLSL sources. Usage: embed.py OUTPUT.c SHADER..."""

import json
import sys
from pathlib import Path


def table_entry(shader: Path) -> str:
    lines = shader.read_text(encoding="ascii").splitlines(keepends=True)
    # A JSON string of printable ASCII is also a C string.
    literals = "\n".join(f"     {json.dumps(line)}" for line in lines)
    return f'    {{"{shader.name}",\n{literals}}},\n'


def main() -> None:
    output, *shaders = map(Path, sys.argv[1:])
    output.write_text(
        '#include "demo/shaders/table.h"\n\n'
        "const struct shader_file shader_table[] = {\n"
        + "".join(map(table_entry, shaders))
        + "    {0},\n};\n",
        encoding="ascii",
    )


if __name__ == "__main__":
    main()
