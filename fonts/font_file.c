/* The TrueType file that the `font` build option names, as read-only data. */
#include "fonts/engine.h"

__asm__(
    ".pushsection .rodata\n"
    ".globl font_file, font_file_end\n"
    ".hidden font_file, font_file_end\n"
    ".balign 16\n"
    "font_file:\n"
    ".incbin \"" FONT_PATH
    "\"\n"
    "font_file_end:\n"
    ".popsection\n");
