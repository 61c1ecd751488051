/* The one page that reports, snapshots and `vhud serve` share. Its data goes between the halves. */
#pragma once

#include "base/text.h"

/* From embed_page.py. */
extern const char page_head[];
extern const char page_tail[];

/* Adds the element that holds a .vhud file. A second one is compared with the first. */
void page_put_recording(struct text *page, const void *bytes, size_t size);

/* Adds the element that holds a frozen frame. Only JSON_FOR_PAGE cannot end that element. */
void page_put_snapshot(struct text *page, const char *json);
