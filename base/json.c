#include "base/json.h"

#include "base/base64.h"
#include "base/output.h"

#include <inttypes.h>
#include <string.h>

static size_t count_plain_bytes(const char *string) {
    const unsigned char *at = (const unsigned char *)string;
    while (*at >= ' ' && *at < 0x80 && *at != '"' && *at != '\\' && *at != '<') {
        at++;
    }
    return (size_t)((const char *)at - string);
}

static void append_quoted(struct json *json, const char *string) {
    struct text *text = &json->text;
    text_append_bytes(text, "\"", 1);
    while (*string) {
        const char *start = string;
        string += count_plain_bytes(string);
        if (string > start) {
            text_append_bytes(text, start, (size_t)(string - start));
            continue;
        }
        uint32_t character = text_next_character(&string);
        if (character == '"' || character == '\\') {
            text_append(text, "\\%c", (char)character);
        } else if (character == '\n') {
            text_append(text, "\\n");
        } else if (character < 0x20 || character == TEXT_REPLACEMENT_CHARACTER ||
                   (character == '<' && json->escapes_tags)) {
            text_append(text, "\\u%04" PRIx32, character);
        } else {
            text_append_bytes(text, start, (size_t)(string - start));
        }
    }
    text_append_bytes(text, "\"", 1);
}

static void begin_value(struct json *json, const char *key) {
    if (json->needs_comma) {
        text_append(&json->text, json->one_line_depth ? ", " : ",");
    }
    if (json->depth > 0 && !json->one_line_depth) {
        text_append(&json->text, "\n%*s", json->depth * 2, "");
    }
    if (key) {
        append_quoted(json, key);
        text_append(&json->text, ": ");
    }
    json->needs_comma = true;
}

static void begin_container(struct json *json, const char *key, char bracket) {
    begin_value(json, key);
    text_append(&json->text, "%c", bracket);
    json->depth++;
    json->needs_comma = false;
}

static void end_container(struct json *json, char bracket) {
    if (json->needs_comma && !json->one_line_depth) {
        text_append(&json->text, "\n%*s", (json->depth - 1) * 2, "");
    }
    if (json->one_line_depth == json->depth) {
        json->one_line_depth = 0;
    }
    text_append(&json->text, "%c", bracket);
    json->depth--;
    json->needs_comma = true;
}

void json_begin_object(struct json *json, const char *key) {
    begin_container(json, key, '{');
}

void json_begin_row(struct json *json, const char *key) {
    json_begin_object(json, key);
    json_keep_on_one_line(json);
}

void json_end_object(struct json *json) {
    end_container(json, '}');
}

void json_begin_array(struct json *json, const char *key) {
    begin_container(json, key, '[');
}

void json_end_array(struct json *json) {
    end_container(json, ']');
}

void json_keep_on_one_line(struct json *json) {
    if (!json->one_line_depth) {
        json->one_line_depth = json->depth;
    }
}

void json_string(struct json *json, const char *key, const char *value) {
    begin_value(json, key);
    if (value) {
        append_quoted(json, value);
    } else {
        text_append(&json->text, "null");
    }
}

void json_bytes(struct json *json, const char *key, const void *bytes, size_t size) {
    begin_value(json, key);
    text_append(&json->text, "\"");
    base64_encode(&json->text, bytes, size);
    text_append(&json->text, "\"");
}

void json_number(struct json *json, const char *key, double value) {
    begin_value(json, key);
    if (__builtin_isfinite(value)) {
        /* Nine digits tell every float apart, but not every 32-bit integer. */
        bool is_whole = __builtin_fabs(value) < 1e15 && value == (double)(int64_t)value;
        text_append(&json->text, "%.*g", is_whole ? 15 : 9, value);
    } else {
        text_append(&json->text, "null");
    }
}

void json_numbers(struct json *json, const char *key, const double *values, size_t count) {
    json_begin_array(json, key);
    json_keep_on_one_line(json);
    for (size_t i = 0; i < count; i++) {
        json_number(json, NULL, values[i]);
    }
    json_end_array(json);
}

void json_integer(struct json *json, const char *key, int64_t value) {
    begin_value(json, key);
    text_append(&json->text, "%" PRId64, value);
}

void json_bool(struct json *json, const char *key, bool value) {
    begin_value(json, key);
    text_append(&json->text, value ? "true" : "false");
}

void json_verbatim(struct json *json, const char *key, const char *value) {
    begin_value(json, key);
    text_append_bytes(&json->text, value, strlen(value));
}

void json_take(struct json *json, const char *key, struct json *value) {
    json_verbatim(json, key, text_string(&value->text));
    json->text.failed |= value->text.failed;
    text_finish(&value->text);
}

bool json_save(struct json *json, const char *path, struct error *error) {
    text_append(&json->text, "\n");
    bool saved = output_save(path, OUTPUT_JSON, &json->text, error);
    text_finish(&json->text);
    return saved;
}
