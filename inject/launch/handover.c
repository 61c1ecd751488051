#include "inject/launch/handover.h"

#include "base/log.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The directory and then each argument, as LENGTH:TEXT, so that no character needs escaping. */
#define VARIABLE "VHUD_OPTIONS"

/* The kernel passes no variable of more than 128 KiB. */
enum {
    MAX_BYTES = 127 << 10
};

bool handover_send(const struct options *options, char *const *config_words, size_t config_count,
                   char *const *arguments, struct error *error) {
    struct text packed = {0};
    text_append(&packed, "%zu:%s", strlen(options->directory), options->directory);
    for (size_t i = 0; i < config_count; i++) {
        text_append(&packed, "%zu:%s", strlen(config_words[i]), config_words[i]);
    }
    for (int i = 0; i < options->argument_count; i++) {
        text_append(&packed, "%zu:%s", strlen(arguments[i]), arguments[i]);
    }
    if (packed.length > MAX_BYTES) {
        text_finish(&packed);
        return FAIL(error, "the options and settings come to more than %d KiB", MAX_BYTES >> 10);
    }
    bool sent = !packed.failed && setenv(VARIABLE, text_string(&packed), true) == 0;
    text_finish(&packed);
    return sent || FAIL(error, "cannot pass the options on: %s", strerror(errno));
}

typedef ARRAY(char *) word_list;

/* The list ends with NULL. */
static bool unpack(const char *cursor, word_list *words, struct error *error) {
    do {
        char *colon;
        size_t length = strtoul(cursor, &colon, 10);
        if (*colon != ':' || strnlen(colon + 1, length) < length) {
            return FAIL(error, "they are damaged");
        }
        char **word = ARRAY_PUSH(words);
        if (!word || !(*word = strndup(colon + 1, length))) {
            return FAIL(error, "out of memory");
        }
        cursor = colon + 1 + length;
    } while (*cursor);
    return ARRAY_PUSH(words) || FAIL(error, "out of memory");
}

void handover_receive(struct options *options) {
    static char *const no_arguments[] = {NULL};
    static word_list words;
    const char *packed = getenv(VARIABLE);
    struct error error;
    if (packed && unpack(packed, &words, &error) &&
        options_parse(options, words.items + 1, words.items[0], &error)) {
        return;
    }
    if (packed) {
        log_message("ignoring the options in " VARIABLE ": %s", error.text);
    }
    options_finish(options);
    options_parse(options, no_arguments, ".", &error);
}
