#include "frame_debugger/parts.h"

#include "base/digest.h"
#include "base/number.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define QOI_NO_STDIO
#include <qoi.h>

enum {
    ID_DIGITS = 16,
    MAX_CHAIN_BYTES = 4 << 20, /* that a reader must unpack to reach a picture's base */
};

/* Of a part that the reader has. */
struct holding {
    size_t chain_bytes;
};

struct id_text {
    char text[ID_DIGITS + 1];
};

static struct id_text spell(uint64_t id) {
    struct id_text spelt;
    text_format(spelt.text, sizeof spelt.text, "%016" PRIx64, id);
    return spelt;
}

void parts_write_id(struct json *json, const char *key, uint64_t id) {
    json_string(json, key, id ? spell(id).text : NULL);
}

void picture_bases_finish(struct picture_bases *bases) {
    for (size_t i = 0; i < PICTURE_BASE_COUNT; i++) {
        image_finish(&bases->latest_first[i].image);
    }
}

struct parts parts_begin(struct picture_bases *bases) {
    struct parts parts = {JSON_FOR_PAGE, .bases = bases, SIZE_MAX, SIZE_MAX};
    json_begin_object(&parts.json, NULL);
    return parts;
}

static void hold(struct parts *parts, uint64_t id, size_t chain_bytes) {
    struct holding *holding = id_map_get_or_add(&parts->held, id, sizeof *holding, &(bool){0});
    if (holding) {
        holding->chain_bytes = chain_bytes;
    }
    parts->json.text.failed |= !holding;
}

bool parts_note_held(struct parts *parts, const char *ids, struct error *error) {
    while (*(ids += strspn(ids, " \t\r\n"))) {
        if (strspn(ids, "0123456789abcdef") != ID_DIGITS) {
            return FAIL(error, "'%.20s' is not the id of a part", ids);
        }
        hold(parts, strtoull(ids, NULL, 16), 0);
        ids += ID_DIGITS;
    }
    return true;
}

static uint64_t id_of(const void *bytes, size_t size, int width) {
    return digest_of((struct digest){{(uint64_t)width}}, bytes, size).words[0] | 1;
}

static uint64_t id_of_image(const struct image *image) {
    return id_of(image->pixels, (size_t)image->width * image->height * 4, image->width);
}

static bool put(struct parts *parts, uint64_t id, struct json *value, size_t max_bytes,
                size_t base_bytes) {
    bool fits = parts->json.text.length + value->text.length <= max_bytes;
    parts->json.text.failed |= value->text.failed;
    if (fits) {
        json_verbatim(&parts->json, spell(id).text, text_string(&value->text));
        hold(parts, id, base_bytes + value->text.length);
    }
    return fits;
}

uint64_t parts_add_json(struct parts *parts, struct json *value) {
    uint64_t id = id_of(text_string(&value->text), value->text.length, 0);
    bool is_there = id_map_get(&parts->held, id) || put(parts, id, value, parts->max_bytes, 0);
    text_finish(&value->text);
    return is_there ? id : 0;
}

/* Rows count from the top. A missing image is all zero. */
static uint32_t pixel_at(const struct image *image, int x, int y) {
    uint32_t pixel = 0;
    if (image) {
        memcpy(&pixel, image->pixels + ((size_t)(image->height - 1 - y) * image->width + x) * 4, 4);
    }
    return pixel;
}

struct box {
    int left;
    int top;
    int width;
    int height;
};

static struct box find_changes(const struct image *image, const struct image *base) {
    int low[2] = {image->width, image->height};
    int high[2] = {-1, -1};
    for (int y = 0; y < image->height; y++) {
        int first = 0;
        int last = image->width - 1;
        while (first <= last && pixel_at(image, first, y) == pixel_at(base, first, y)) {
            first++;
        }
        while (last > first && pixel_at(image, last, y) == pixel_at(base, last, y)) {
            last--;
        }
        if (first <= last) {
            low[0] = MIN_OF(low[0], first);
            low[1] = MIN_OF(low[1], y);
            high[0] = MAX_OF(high[0], last);
            high[1] = y;
        }
    }
    return high[0] < 0 ? (struct box){0, 0, 1, 1}
                       : (struct box){low[0], low[1], high[0] - low[0] + 1, high[1] - low[1] + 1};
}

/*
 * One colour stands for "as in the base", so that such pixels make runs. A pixel that has changed
 * to that very colour is written as the base's, which nothing else can mean.
 */
static void *encode_changes(const struct image *image, const struct image *base, struct box box,
                            int *size) {
    uint32_t unchanged;
    memcpy(&unchanged, (const uint8_t[]){254, 1, 253, 255}, sizeof unchanged);
    uint32_t *changes = malloc(MAX_OF((size_t)box.width * box.height, 1) * sizeof *changes);
    if (!changes) {
        return NULL;
    }
    uint32_t *next = changes;
    for (int y = box.top; y < box.top + box.height; y++) {
        for (int x = box.left; x < box.left + box.width; x++) {
            uint32_t now = pixel_at(image, x, y);
            uint32_t was = pixel_at(base, x, y);
            *next++ = now == was ? unchanged : now == unchanged ? was : now;
        }
    }
    void *encoded = qoi_encode(changes, &(qoi_desc){box.width, box.height, 4}, size);
    free(changes);
    return encoded;
}

static bool put_picture(struct parts *parts, uint64_t id, const struct image *image,
                        const struct picture_base *base, size_t max_bytes) {
    const struct holding *holding = base ? id_map_get(&parts->held, base->id) : NULL;
    bool has_base = holding && holding->chain_bytes < MAX_CHAIN_BYTES &&
                    base->image.width == image->width && base->image.height == image->height;
    const struct image *before = has_base ? &base->image : NULL;
    struct box box = find_changes(image, before);
    int size = 0;
    void *encoded = encode_changes(image, before, box, &size);
    struct json value = JSON_FOR_PAGE;
    json_begin_object(&value, NULL);
    json_integer(&value, "width", image->width);
    json_integer(&value, "height", image->height);
    parts_write_id(&value, "base", has_base ? base->id : 0);
    json_integer(&value, "left", box.left);
    json_integer(&value, "top", box.top);
    json_bytes(&value, "qoi", encoded, (size_t)size);
    json_end_object(&value);
    value.text.failed |= !encoded;
    free(encoded);
    bool is_put = put(parts, id, &value, max_bytes, has_base ? holding->chain_bytes : 0);
    text_finish(&value.text);
    return is_put;
}

uint64_t parts_add_picture(struct parts *parts, const struct image *image) {
    if (!image || !image->pixels) {
        return 0;
    }
    uint64_t id = id_of_image(image);
    return id_map_get(&parts->held, id) || put_picture(parts, id, image, NULL, parts->max_bytes)
               ? id
               : 0;
}

uint64_t parts_add_to_series(struct parts *parts, struct image *image, uint64_t series) {
    struct picture_base *bases = parts->bases->latest_first;
    size_t at = 0;
    while (at + 1 < PICTURE_BASE_COUNT && bases[at].series != series) {
        at++;
    }
    uint64_t id = id_of_image(image);
    if (!id_map_get(&parts->held, id) &&
        !put_picture(parts, id, image, bases[at].series == series ? &bases[at] : NULL,
                     parts->max_picture_bytes)) {
        image_finish(image);
        return 0;
    }
    image_finish(&bases[at].image);
    memmove(bases + 1, bases, at * sizeof *bases);
    bases[0] = (struct picture_base){*image, id, series};
    *image = (struct image){0};
    return id;
}

void parts_write(struct parts *parts, struct json *json) {
    json_end_object(&parts->json);
    json_take(json, "parts", &parts->json);
}

void parts_finish(struct parts *parts) {
    text_finish(&parts->json.text);
    id_map_finish(&parts->held, free);
}
