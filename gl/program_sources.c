#include "gl/program_sources.h"

#include "base/bytes.h"

#include <stdlib.h>
#include <string.h>

/* It must change with the layout, and when gl_source_only_reads gets stricter. */
enum {
    VERSION = 1
};

void gl_program_sources_pack(const struct gl_program_sources *sources, struct text *bytes) {
    bytes_put_number(bytes, VERSION);
    bytes_put_number(bytes, sources->binary_stages);
    bytes_put_number(bytes, sources->only_reads);
    for (size_t stage = 0; stage < GL_STAGE_COUNT; stage++) {
        bytes_put_text(bytes, sources->of_stage[stage] ? sources->of_stage[stage] : "");
    }
}

bool gl_program_sources_unpack(struct gl_program_sources *sources, const struct text *bytes) {
    struct cursor cursor = {text_string(bytes), text_string(bytes) + bytes->length};
    *sources = (struct gl_program_sources){0};
    bool is_whole = cursor_number(&cursor) == VERSION;
    sources->binary_stages = (unsigned)cursor_number(&cursor);
    sources->only_reads = cursor_number(&cursor) == 1;
    for (size_t stage = 0; is_whole && stage < GL_STAGE_COUNT; stage++) {
        struct cursor source = cursor_text(&cursor);
        if (cursor_left(&source) > 0) {
            sources->of_stage[stage] = strndup(source.at, cursor_left(&source));
            is_whole = sources->of_stage[stage] != NULL;
        }
    }
    is_whole = is_whole && !cursor.failed && cursor_left(&cursor) == 0;
    if (!is_whole) {
        gl_program_sources_finish(sources);
    }
    return is_whole;
}

void gl_program_sources_finish(struct gl_program_sources *sources) {
    for (size_t stage = 0; stage < GL_STAGE_COUNT; stage++) {
        free(sources->of_stage[stage]);
    }
    *sources = (struct gl_program_sources){0};
}
