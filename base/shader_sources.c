#include "base/shader_sources.h"

#include "base/id_map.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

bool shader_sources_copy(struct shader_sources *copy, const struct shader_sources *sources) {
    bool is_whole = true;
    for (size_t stage = 0; stage < SHADER_STAGE_COUNT; stage++) {
        const char *source = sources->of_stage[stage];
        copy->of_stage[stage] = source ? strdup(source) : NULL;
        is_whole &= !source || copy->of_stage[stage];
    }
    return is_whole;
}

uint64_t shader_sources_hash(const struct shader_sources *sources) {
    uint64_t hash = 0;
    for (size_t stage = 0; stage < SHADER_STAGE_COUNT; stage++) {
        const char *source = sources->of_stage[stage] ? sources->of_stage[stage] : "";
        hash = id_hash(hash, source, strlen(source) + 1);
    }
    return hash;
}

void shader_sources_finish(struct shader_sources *sources) {
    for (size_t stage = 0; stage < SHADER_STAGE_COUNT; stage++) {
        free(sources->of_stage[stage]);
        sources->of_stage[stage] = NULL;
    }
}

struct glsl_version shader_source_version(const char *source) {
    for (const char *hash = strchr(source, '#'); hash; hash = strchr(hash + 1, '#')) {
        const char *word = hash + 1 + strspn(hash + 1, " \t");
        long number =
            text_starts_with(word, "version") ? strtol(word + strlen("version"), NULL, 10) : 0;
        if (number) {
            return (struct glsl_version){number, word, strcspn(word, "/\r\n")};
        }
    }
    return (struct glsl_version){0};
}
