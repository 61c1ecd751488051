#include "base/variant_refusal.h"

#define CURABLE(name, brief, reason, remedy)                                                       \
    { name, brief, reason, remedy, reason "; " remedy }
#define INCURABLE(name, brief, reason)                                                             \
    { name, brief, reason, NULL, reason }

const struct variant_refusal_words variant_refusals[VARIANT_REFUSAL_COUNT] = {
    [VARIANT_UNKNOWN_BINARY] =
        CURABLE("unknown_binary", "unknown binary", "it uses a program binary of unknown source",
                "restart with --set program_binaries=recompile"),
    [VARIANT_SPIRV] =
        INCURABLE("spirv", "SPIR-V", "it uses SPIR-V or other binary shaders, with no source"),
    [VARIANT_NO_SOURCE] =
        INCURABLE("no_source", "no source", "it uses a program whose source vhud does not have"),
    [VARIANT_LINK_FAILURE] =
        CURABLE("link_failure", "link failure", "its program does not link with a flat shader",
                "see why with --set log_level=debug"),
    [VARIANT_DISPLAY_LIST] =
        INCURABLE("display_list", "display list", "it calls a display list that sets a program"),
    [VARIANT_NO_ERROR] =
        CURABLE("no_error", "KHR_no_error", "its context was made with KHR_no_error",
                "restart with --set no_error=drop"),
    [VARIANT_HAZARD] =
        INCURABLE("hazard", "unsafe to swap", "swapping its program could harm the app"),
};

enum variant_refusal variant_refusal_first(enum variant_refusal one, enum variant_refusal other) {
    return !one || (other && other < one) ? other : one;
}

void variant_refusal_write(struct json *json, const char *key, enum variant_refusal refusal) {
    if (!refusal) {
        json_string(json, key, NULL);
        return;
    }
    json_begin_row(json, key);
    json_string(json, "cause", variant_refusals[refusal].name);
    json_string(json, "reason", variant_refusals[refusal].reason);
    json_string(json, "remedy", variant_refusals[refusal].remedy);
    json_end_object(json);
}

void refused_draws_add(struct refused_draws *draws, enum variant_refusal reason, size_t count) {
    if (reason && count > 0) {
        draws->count += count;
        draws->reason = variant_refusal_first(draws->reason, reason);
    }
}
