/* Writes indented JSON. `key` is NULL for the root and inside arrays. */
#pragma once

#include "base/error.h"

struct json {
    struct text text;
    int depth;
    int one_line_depth; /* from this depth on, values share a line; 0 for never */
    bool needs_comma;
    bool escapes_tags; /* writes no "<", so that a web page can hold the document as it is */
};

/* A writer that keeps the whole document on one line. */
#define JSON_ON_ONE_LINE ((struct json){.one_line_depth = -1})
#define JSON_FOR_PAGE ((struct json){.one_line_depth = -1, .escapes_tags = true})

void json_begin_object(struct json *json, const char *key);
void json_end_object(struct json *json);
void json_begin_array(struct json *json, const char *key);
void json_end_array(struct json *json);

/* Keeps the object or array just begun on one line. */
void json_keep_on_one_line(struct json *json);

/* Begins an object that is kept on one line. */
void json_begin_row(struct json *json, const char *key);

/* NULL becomes null, and malformed UTF-8 becomes the replacement character. */
void json_string(struct json *json, const char *key, const char *value);

/* As a string in base64. */
void json_bytes(struct json *json, const char *key, const void *bytes, size_t size);

/* An unknown or infinite value becomes null. */
void json_number(struct json *json, const char *key, double value);
void json_numbers(struct json *json, const char *key, const double *values, size_t count);
void json_integer(struct json *json, const char *key, int64_t value);
void json_bool(struct json *json, const char *key, bool value);

/* A value that is JSON already. */
void json_verbatim(struct json *json, const char *key, const char *value);

/* The same for a whole document, which it frees. */
void json_take(struct json *json, const char *key, struct json *value);

/* Writes the document to a file and frees it. */
bool json_save(struct json *json, const char *path, struct error *error);
