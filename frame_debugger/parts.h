/*
 * The bulk of a description: pictures and runs of rows. Each part is known by a hash of its
 * contents, and is written only if the reader lacks it.
 */
#pragma once

#include "base/id_map.h"
#include "base/image.h"
#include "base/json.h"

enum {
    PICTURE_BASE_COUNT = 3
};

/* The pictures that were written last, so that the next need only differ from one. Zeroed at first.
 */
struct picture_bases {
    struct picture_base {
        struct image image;
        uint64_t id;
        uint64_t series;
    } latest_first[PICTURE_BASE_COUNT];
};

void picture_bases_finish(struct picture_bases *bases);

struct parts {
    struct json json; /* an object, with each part under its id */
    struct id_map held;
    struct picture_bases *bases;
    size_t max_bytes;         /* of `json`. A part that would exceed it is left out. */
    size_t max_picture_bytes; /* the same for the pictures of a series, so that rows outlast them */
};

/* It has no limits at first. */
struct parts parts_begin(struct picture_bases *bases);

/* Takes a list of the ids that the reader has, separated by blanks. */
bool parts_note_held(struct parts *parts, const char *ids, struct error *error);

/* Each of these returns the part's id, or 0 if it is left out. This one frees `value`. */
uint64_t parts_add_json(struct parts *parts, struct json *value);

/* 0 for an image that is NULL or empty too. */
uint64_t parts_add_picture(struct parts *parts, const struct image *image);

/* As what has changed since the last picture of that series. It takes the image over. */
uint64_t parts_add_to_series(struct parts *parts, struct image *image, uint64_t series);

/* null for 0. */
void parts_write_id(struct json *json, const char *key, uint64_t id);

/* Writes them as the field "parts". */
void parts_write(struct parts *parts, struct json *json);
void parts_finish(struct parts *parts);
