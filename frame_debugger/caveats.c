#include "frame_debugger/caveats.h"

#include <inttypes.h>

bool caveats_describe_left_out(const struct frame_caveats *caveats, uint64_t number,
                               struct error *words) {
    error_format(words, "frame %" PRIu64 " is frozen without %s", number, caveats->left_out);
    return caveats_is_partial(caveats);
}

bool caveats_describe_refusal(const struct frame_caveats *caveats, uint64_t number,
                              struct error *words) {
    error_format(words,
                 "using frame %" PRIu64 ": frame %" PRIu64 " could not be frozen, because %s",
                 number, caveats->refused_frame, caveats->refusal);
    return caveats->refused_frame != 0;
}

void caveats_write(const struct frame_caveats *caveats, struct json *json) {
    if (caveats_is_partial(caveats)) {
        json_begin_object(json, "left_out");
        json_integer(json, "draws", (int64_t)caveats->left_out_draws);
        json_string(json, "text", caveats->left_out);
        json_end_object(json);
    } else {
        json_string(json, "left_out", NULL);
    }
    if (caveats->refused_frame) {
        json_begin_object(json, "refused");
        json_integer(json, "frame", (int64_t)caveats->refused_frame);
        json_integer(json, "draws", (int64_t)caveats->refused_draws);
        json_string(json, "reason", caveats->refusal);
        json_end_object(json);
    } else {
        json_string(json, "refused", NULL);
    }
}
