#include "cli/recording/printing.h"

struct error printable(const char *text) {
    struct error copy;
    error_format(&copy, "%s", text);
    for (char *at = copy.text; *at; at++) {
        bool is_high_control = (unsigned char)at[0] == 0xc2 && (unsigned char)at[1] < 0xa0;
        if ((unsigned char)*at < ' ' || *at == 0x7f || is_high_control) {
            *at = '?';
        }
    }
    return copy;
}

struct json printing_begin_json(void) {
    struct json json = {0};
    json_begin_object(&json, NULL);
    json_integer(&json, "version", 1);
    return json;
}

bool printing_end_json(FILE *out, struct json *json) {
    json_end_object(json);
    bool is_whole = !json->text.failed;
    if (is_whole) {
        fprintf(out, "%s\n", text_string(&json->text));
    }
    text_finish(&json->text);
    return is_whole;
}
