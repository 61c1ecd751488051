#include "viewer/page.h"

#include "base/base64.h"
#include "base/number.h"
#include "base/stb_memory.h"

#include <assert.h>
#include <string.h>

enum {
    PIECE_BYTES = 4 << 20,
    QUICKEST_QUALITY = 5, /* more gains about a hundredth */
};

/* stb_image_write exports it, but its header does not declare it. */
unsigned char *stbi_zlib_compress(unsigned char *data, int size, int *packed_size, int quality);

struct piece {
    struct text *page;
    const unsigned char *bytes;
    size_t size;
};

static void put_piece(void *data) {
    const struct piece *piece = data;
    int size = 0;
    const unsigned char *packed = stbi_zlib_compress((unsigned char *)piece->bytes,
                                                     (int)piece->size, &size, QUICKEST_QUALITY);
    base64_encode(piece->page, packed, (size_t)size);
    text_append(piece->page, "\n");
}

/* Each line is a zlib stream in base64. Pieces keep the compressor's memory and sizes small. */
void page_put_recording(struct text *page, const void *bytes, size_t size) {
    text_append(page, "<script type=\"application/octet-stream\" class=\"recording\">");
    for (size_t at = 0; at < size && !page->failed; at += PIECE_BYTES) {
        struct piece piece = {page, (const unsigned char *)bytes + at,
                              MIN_OF(size - at, PIECE_BYTES)};
        if (!stb_memory_run(put_piece, &piece)) {
            page->failed = true;
        }
    }
    text_append(page, "</script>\n");
}

void page_put_snapshot(struct text *page, const char *json) {
    assert(!strchr(json, '<'));
    text_append(page, "<script type=\"application/json\" id=\"snapshot\">");
    text_append_bytes(page, json, strlen(json));
    text_append(page, "</script>\n");
}
