#include "base/shader_sources.h"

#include "base/base64.h"
#include "base/id_map.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static const char *const stage_names[SHADER_STAGE_COUNT] = {
    "vertex", "tess-control", "tess-evaluation", "geometry", "fragment"};

const struct choices shader_stage_choices = CHOICES("stage", stage_names);

bool shader_sources_copy(struct shader_sources *copy, const struct shader_sources *sources) {
    bool is_whole = true;
    for (size_t stage = 0; stage < SHADER_STAGE_COUNT; stage++) {
        const char *source = sources->of_stage[stage];
        copy->of_stage[stage] = source ? strdup(source) : NULL;
        is_whole &= !source || copy->of_stage[stage];
    }
    return is_whole;
}

/* Returns the word's length, and leaves `words` at the next. */
static size_t pass_word(const char **words) {
    static const char blanks[] = " \t\r\n";
    size_t length = strcspn(*words, blanks);
    *words += length + strspn(*words + length, blanks);
    return length;
}

static bool decode_stage(struct shader_sources *sources, const char **words, struct error *error) {
    char name[80];
    const char *word = *words;
    text_format(name, sizeof name, "%.*s", (int)pass_word(words), word);
    int stage = 0;
    if (!choices_find(&shader_stage_choices, name, &stage, error)) {
        return false;
    }
    word = *words;
    struct text source = {0};
    bool is_text = base64_decode(&source, word, pass_word(words)) && source.length > 0 &&
                   strlen(source.data) == source.length;
    if (!is_text || source.failed) {
        error_format(error,
                     source.failed ? "out of memory"
                                   : "'%s' must be followed by its source in base64",
                     name);
        text_finish(&source);
        return false;
    }
    free(sources->of_stage[stage]);
    sources->of_stage[stage] = source.data;
    return true;
}

bool shader_sources_decode(struct shader_sources *sources, const char *words, struct error *error) {
    do {
        if (!decode_stage(sources, &words, error)) {
            return false;
        }
    } while (*words);
    return true;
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
