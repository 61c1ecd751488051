/* What the web server answers with. */
#pragma once

#include <microhttpd.h>
#include <stdbool.h>

enum MHD_Result respond_with_text(struct MHD_Connection *connection, unsigned status,
                                  const char *text);
enum MHD_Result respond_with_page(struct MHD_Connection *connection);

/* It goes on until the viewer leaves. */
enum MHD_Result respond_with_feed(struct MHD_Connection *connection, const char *viewer,
                                  uint32_t app);

/* Those frames, as a .vhud file. */
enum MHD_Result respond_with_session(struct MHD_Connection *connection, uint32_t app, uint64_t from,
                                     uint64_t to);

/* Wakes the feeds that have news. Returns whether there were any. */
bool responses_resume_feeds(void);
