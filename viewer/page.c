#include "viewer/page.h"

#include "base/base64.h"

#include <assert.h>
#include <string.h>

void page_put_recording(struct text *page, const void *bytes, size_t size) {
    text_append(page, "<script type=\"application/octet-stream\" class=\"recording\">");
    base64_encode(page, bytes, size);
    text_append(page, "</script>\n");
}

void page_put_snapshot(struct text *page, const char *json) {
    assert(!strchr(json, '<'));
    text_append(page, "<script type=\"application/json\" id=\"snapshot\">");
    text_append_bytes(page, json, strlen(json));
    text_append(page, "</script>\n");
}
