#include "cli/config.h"

#include "base/file.h"
#include "base/log.h"
#include "inject/launch/settings.h"

#include <ini.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_BYTES = 64 << 10, /* the options travel in one environment variable */
    MAX_FAULTS_SHOWN = 20,
};

struct reading {
    const char *path;
    char folder[PATH_MAX];
    const char *app;
    const char *cursor;
    int line;
    bool expects_pair; /* the line that inih has is neither blank, a comment nor a section */
    int faults;
    struct settings checked;
    config_word_list *words;
    config_word_list app_words; /* they come after the general ones, wherever they stand */
};

static void report(struct reading *reading, const char *fault) {
    if (reading->faults++ < MAX_FAULTS_SHOWN) {
        log_message("%s:%d: %s", reading->path, reading->line, fault);
    }
}

/* Text that was pasted from a page may have no-break spaces. */
static void make_spaces_plain(char *line) {
    for (char *space; (space = strstr(line, "\xc2\xa0"));) {
        memset(space, ' ', 2);
    }
}

/* After a space, inih takes ";" for a comment. A script needs it, and "#" does as well there. */
static void cut_comment(char *line) {
    char start[sizeof "bind"];
    bool is_script = text_equals_in_any_case(text_format(start, sizeof start, "%s", line), "bind");
    for (char *at = line; *at; at++) {
        bool follows_space = at == line || at[-1] == ' ' || at[-1] == '\t';
        if (follows_space && (*at == '#' || (*at == ';' && !is_script))) {
            *at = '\0';
            return;
        }
        for (char *mark = at; *mark == ';' && (mark[-1] == ' ' || mark[-1] == '\t'); mark--) {
            mark[0] = mark[-1];
            mark[-1] = ';';
        }
    }
}

/* inih names only its first fault, and reads an indented line as more of the one before. */
static char *read_line(char *buffer, int size, void *data) {
    struct reading *reading = data;
    if (reading->expects_pair) {
        report(reading, "this is neither KEY = VALUE nor [APP]");
    }
    if (!*reading->cursor) {
        return NULL;
    }
    size_t length = strcspn(reading->cursor, "\r\n");
    char *whole = strndup(reading->cursor, length);
    if (!whole) {
        report(reading, "out of memory");
        return NULL;
    }
    reading->cursor += length;
    reading->cursor += text_starts_with(reading->cursor, "\r\n") ? 2 : *reading->cursor != '\0';
    reading->line++;
    make_spaces_plain(whole);
    char *line = text_trim(whole);
    cut_comment(line);
    line = text_trim(line);
    if (strlen(line) + 2 > (size_t)size) {
        struct error fault;
        error_format(&fault, "the line is longer than %d bytes", size - 2);
        report(reading, fault.text);
        line[0] = '\0';
    }
    reading->expects_pair = line[0] && !(line[0] == '[' && strchr(line, ']'));
    text_format(buffer, (size_t)size, "%s\n", line);
    free(whole);
    return buffer;
}

static bool add_word(config_word_list *words, struct text *word) {
    char **slot = word->failed ? NULL : ARRAY_PUSH(words);
    if (!slot) {
        text_finish(word);
        return false;
    }
    *slot = word->data;
    return true;
}

static const char *last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static int take_pair(void *data, const char *section, const char *key, const char *value) {
    struct reading *reading = data;
    reading->expects_pair = false;
    char name[NAME_MAX];
    const char *app = text_trim(text_format(name, sizeof name, "%s", section));
    int length = (int)strlen(value);
    bool is_quoted = length >= 2 && strchr("\"'", value[0]) && value[length - 1] == value[0];
    char pair[PATH_MAX];
    text_format(pair, sizeof pair, "%s=%.*s", key, length - 2 * is_quoted, value + is_quoted);
    struct error fault;
    reading->checked.keys.script_count = 0;
    if (!settings_assign(&reading->checked, pair, reading->folder, &fault)) {
        report(reading, fault.text);
        return true;
    }
    const char *path = settings_find_path(&reading->checked, key);
    if (path) {
        text_format(pair, sizeof pair, "%s=%s", key, path);
    }
    /* Any other section may yet name a program that this one starts. */
    bool is_general = !*app || text_equals_in_any_case(app, "vhud");
    bool applies = is_general || text_equals_in_any_case(app, reading->app);
    struct text word = {0};
    text_append(&word, "--set=%s%s%s", applies ? "" : app, applies ? "" : ":", pair);
    if (strchr(app, '=')) {
        report(reading, "an app's name cannot hold '='");
        text_finish(&word);
    } else if (!add_word(is_general ? reading->words : &reading->app_words, &word)) {
        report(reading, "out of memory");
    }
    return true;
}

static bool parse(struct reading *reading, struct error *error) {
    text_format(reading->folder, sizeof reading->folder, "%.*s",
                (int)(last_part(reading->path) - reading->path - 1), reading->path);
    ini_parse_stream(read_line, reading, take_pair, reading);
    ARRAY_FOR_EACH (word, &reading->app_words) {
        if (!add_word(reading->words, &(struct text){*word})) {
            report(reading, "out of memory");
        }
    }
    ARRAY_FINISH(&reading->app_words);
    return reading->faults == 0 ||
           FAIL(error, "the app was not started: '%.400s' has %d %s", reading->path,
                reading->faults, reading->faults == 1 ? "fault" : "faults");
}

/* As the XDG specification has it, a relative folder does not count. */
static bool find_own_file(char path[PATH_MAX]) {
    const char *folder = getenv("XDG_CONFIG_HOME");
    const char *home = getenv("HOME");
    if (folder && folder[0] == '/') {
        text_format(path, PATH_MAX, "%s/vhud/config.ini", folder);
    } else if (home && home[0] == '/') {
        text_format(path, PATH_MAX, "%s/.config/vhud/config.ini", home);
    } else {
        return false;
    }
    return access(path, F_OK) == 0;
}

bool config_read(const char *path, const char *app, config_word_list *words, struct error *error) {
    char own_path[PATH_MAX];
    if (path ? strcmp(path, "/dev/null") == 0 : !find_own_file(own_path)) {
        return true;
    }
    struct reading reading = {path ? path : own_path, .app = last_part(app), .words = words};
    struct text contents = {0};
    if (!file_load(reading.path, MAX_BYTES, &contents, error)) {
        return false;
    }
    reading.cursor = text_string(&contents);
    bool is_read = parse(&reading, error);
    text_finish(&contents);
    return is_read;
}

void config_finish(config_word_list *words) {
    ARRAY_FOR_EACH (word, words) {
        free(*word);
    }
    ARRAY_FINISH(words);
}
