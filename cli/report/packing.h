/* The per-frame data of a report, packed as base64. page/data.js unpacks it. */
#pragma once

#include "base/json.h"
#include "cli/recording/recording.h"

/* Frees `bytes`. */
void pack_bytes(struct json *json, const char *key, struct text *bytes);

/* Writes the members "scale" and "packed". Times are kept to the microsecond. */
void pack_column(struct json *json, const struct column *column);

/* Writes an object of columns: "number", "end_us", "surface" and "conditions". */
void pack_frames(struct json *json, const char *key, const struct recording *recording);

/* Writes "details", and "detail_stride", which is above 1 if only some frames' details fit. */
void pack_details(struct json *json, const struct recording *recording);

/* What it takes to keep something of the frame at an index; 0 if it has no such thing. */
typedef size_t frame_cost(const struct recording *recording, size_t frame);

/* Sets `is_chosen` for as many frames as the budget allows, slowest first. False without memory. */
bool pack_choose_slowest(const struct recording *recording, frame_cost *cost_of, size_t budget,
                         bool *is_chosen);
