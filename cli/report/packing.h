/* The per-frame data of a report, packed as base64. page/data.js unpacks it. */
#pragma once

#include "base/json.h"
#include "cli/recording/recording.h"

/* Writes the members "scale" and "packed". Times are kept to the microsecond. */
void pack_column(struct json *json, const struct column *column);

/* Writes an object of columns: "number", "end_us", "surface" and "conditions". */
void pack_frames(struct json *json, const char *key, const struct recording *recording);

/* Writes "details", and "detail_stride", which is above 1 if only some frames' details fit. */
void pack_details(struct json *json, const struct recording *recording);
