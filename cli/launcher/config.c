#include "cli/launcher/config.h"

#include "base/file.h"
#include "base/log.h"
#include "inject/launch/settings.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_BYTES = 64 << 10, /* the options travel in one environment variable */
    MAX_FAULTS_SHOWN = 20,
};

struct parser {
    const char *path;
    char folder[PATH_MAX];
    const char *app;
    const char *section;
    int faults;
    struct settings checked;
    config_word_list *words;
    size_t general_words; /* they come first, so that any app's section overrides them */
};

/* Pasted text may have no-break spaces, byte order marks and page breaks. */
static void normalize_spaces(char *line) {
    static const char *const spaces[] = {"\xc2\xa0", "\xef\xbb\xbf", "\f", "\v"};
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        for (char *at = line; (at = strstr(at, spaces[i]));) {
            memset(at, ' ', strlen(spaces[i]));
        }
    }
}

/* "#" or ";" starts a comment after a space. In a `bind` line, ";" separates commands instead. */
static char *cut_comment(char *line) {
    const char *marks = strncasecmp(line, "bind", strlen("bind")) == 0 ? "#" : "#;";
    char *at = line;
    for (bool follows_space = true; *at && !(follows_space && strchr(marks, *at)); at++) {
        follows_space = strchr(follows_space ? " \t;" : " \t", *at) != NULL;
    }
    *at = '\0';
    return text_trim(line);
}

static char *unquote(char *value) {
    size_t length = strlen(value);
    if (length < 2 || !strchr("\"'", value[0]) || value[length - 1] != value[0]) {
        return value;
    }
    value[length - 1] = '\0';
    return value + 1;
}

static bool add_word(struct parser *parser, const char *key, const char *value) {
    const char *section = parser->section;
    bool is_general = !*section || text_equals_in_any_case(section, "vhud");
    /* Any other section may yet name a program that this one starts. */
    bool applies = is_general || text_equals_in_any_case(section, parser->app);
    struct text word = {0};
    text_append(&word, "--set=%s%s%s=%s", applies ? "" : section, applies ? "" : ":", key, value);
    char **slot = word.failed ? NULL : ARRAY_PUSH(parser->words);
    if (!slot) {
        text_finish(&word);
        return false;
    }
    for (; is_general && slot > parser->words->items + parser->general_words; slot--) {
        *slot = slot[-1];
    }
    *slot = word.data;
    parser->general_words += is_general;
    return true;
}

static bool parse_pair(struct parser *parser, const char *key, const char *value,
                       struct error *error) {
    struct text pair = {0};
    text_append(&pair, "%s=%s", key, value);
    /* The limit on scripts is for one app, and this checks those of all. */
    parser->checked.keys.script_count = 0;
    bool is_valid = (!pair.failed || FAIL(error, "out of memory")) &&
                    settings_assign(&parser->checked, pair.data, parser->folder, error);
    text_finish(&pair);
    /* A path is relative to the config file, so the library gets the absolute one. */
    const char *path = settings_find_path(&parser->checked, key);
    return is_valid &&
           (!strchr(parser->section, '=') || FAIL(error, "an app's name cannot hold '='")) &&
           (add_word(parser, key, path ? path : value) || FAIL(error, "out of memory"));
}

static bool parse_line(struct parser *parser, char *line, struct error *error) {
    normalize_spaces(line);
    line = cut_comment(text_trim(line));
    char *delimiter = strpbrk(line, line[0] == '[' ? "]" : "=:");
    if (!delimiter) {
        return !line[0] || FAIL(error, "this is neither KEY = VALUE nor [APP]");
    }
    *delimiter = '\0';
    if (line[0] == '[') {
        parser->section = text_trim(line + 1);
        return true;
    }
    return parse_pair(parser, text_trim(line), unquote(text_trim(delimiter + 1)), error);
}

static bool parse(struct parser *parser, char *text, struct error *error) {
    text_format(parser->folder, sizeof parser->folder, "%.*s",
                (int)(file_name_part(parser->path) - parser->path - 1), parser->path);
    for (int number = 1; text; number++) {
        bool ends_in_crlf = text_starts_with(text + strcspn(text, "\r\n"), "\r\n");
        char *line = strsep(&text, "\r\n");
        text = ends_in_crlf ? text + 1 : text;
        if (!parse_line(parser, line, error) && parser->faults++ < MAX_FAULTS_SHOWN) {
            log_message("%s:%d: %s", parser->path, number, error->text);
        }
    }
    return parser->faults == 0 ||
           FAIL(error, "the app was not started: '%.400s' has %d %s", parser->path, parser->faults,
                parser->faults == 1 ? "fault" : "faults");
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
        log_debug(LOG_VHUD, "no config file is read");
        return true;
    }
    struct parser parser = {path ? path : own_path, .app = file_name_part(app), .section = "",
                            .words = words};
    log_debug(LOG_VHUD, "reading the settings from '%s'", parser.path);
    struct text contents = {0};
    if (!file_load(parser.path, MAX_BYTES, &contents, error)) {
        return false;
    }
    bool is_read = parse(&parser, contents.data, error);
    text_finish(&contents);
    return is_read;
}

void config_finish(config_word_list *words) {
    ARRAY_FOR_EACH (word, words) {
        free(*word);
    }
    ARRAY_FINISH(words);
}
