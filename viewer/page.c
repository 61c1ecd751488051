#include "viewer/page.h"

#include "base/base64.h"

#include <string.h>

void page_put_recording(struct text *page, const void *bytes, size_t size) {
    text_append(page, "<script type=\"application/octet-stream\" class=\"recording\">");
    base64_encode(page, bytes, size);
    text_append(page, "</script>\n");
}

/* Without "<", no text can end the element that holds it. */
void page_put_snapshot(struct text *page, const char *json) {
    text_append(page, "<script type=\"application/json\" id=\"snapshot\">");
    while (*json) {
        size_t length = strcspn(json, "<");
        text_append_bytes(page, json, length);
        json += length;
        if (*json) {
            text_append(page, "\\u003c");
            json++;
        }
    }
    text_append(page, "</script>\n");
}
