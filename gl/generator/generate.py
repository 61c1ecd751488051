"""Usage: generate.py GL_XML POLICY OUTPUT...  The name of each output chooses its contents."""

import sys
from pathlib import Path

from emit import FILES
from policy import PolicyError, read_policy
from registry import read_registry


def main() -> None:
    gl_xml, policy_file, *outputs = map(Path, sys.argv[1:])
    registry = read_registry(gl_xml)
    try:
        policy = read_policy(policy_file, registry)
        for output in outputs:
            output.write_text(FILES[output.name](registry, policy))
    except PolicyError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
