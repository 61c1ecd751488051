"""Usage: embed_page.py OUTPUT.c PAGE.html TABS_STYLE_OR_SCRIPT...

Joins the viewer's files into one page, and writes it as the C arrays that go around its data.
"""
import re
import sys
from pathlib import Path

# One on lines of its own. Only the type checker needs it.
TYPE_ANNOTATION = re.compile(r"^ */\*\*[\s*]*@(type|param|template) ((?!\*/).)*\*/\n", re.M | re.S)


def inline(files: list[Path], suffix: str, tag: str) -> str:
    texts = [file.read_text(encoding="utf-8") for file in files if file.suffix == suffix]
    if any(f"</{tag}" in text.lower() for text in texts):
        sys.exit(f"a {suffix} file of the page would end its own <{tag}> element")
    # A browser's tools would ask for the source map, which the page does not carry.
    texts = [re.sub(r"/[/*]# sourceMappingURL=.*", "", text) for text in texts]
    texts = [TYPE_ANNOTATION.sub("", text) for text in texts]
    return "".join(f"<{tag}>\n{text}\n</{tag}>\n" for text in texts)


def c_array(name: str, text: str) -> str:
    lines = (line.encode() for line in text.splitlines(keepends=True))
    strings = ('"' + "".join(f"\\{byte:03o}" for byte in line) + '"' for line in lines)
    return f"const char {name}[] =\n" + "\n".join(strings) + ";\n"


def main() -> None:
    output, page, *files = map(Path, sys.argv[1:])
    head, tail = page.read_text(encoding="utf-8").split("<!-- data -->\n")
    head = head.replace("<!-- styles -->\n", inline(files, ".css", "style"))
    tabs = (file.read_text(encoding="utf-8") for file in files if file.suffix == ".html")
    head = head.replace("<!-- tabs -->\n", "".join(tabs))
    tail = tail.replace("<!-- scripts -->\n", inline(files, ".js", "script"))
    output.write_text(c_array("page_head", head) + c_array("page_tail", tail))


if __name__ == "__main__":
    main()
