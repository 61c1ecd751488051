/* Why a draw could not be given another shader, such as the flat one, and what the user can do. */
#pragma once

#include "base/json.h"

#include <stddef.h>

/* Where there are several reasons, the earliest is given. */
enum variant_refusal {
    VARIANT_NOT_REFUSED,
    VARIANT_UNKNOWN_BINARY, /* from glProgramBinary, and not in vhud's cache */
    VARIANT_SPIRV,          /* or any other format of glShaderBinary */
    VARIANT_NO_SOURCE,      /* deleted, or its last link was rejected or not seen */
    VARIANT_LINK_FAILURE,
    VARIANT_DISPLAY_LIST,
    VARIANT_NO_ERROR,
    VARIANT_HAZARD,
    VARIANT_REFUSAL_COUNT,
};

/* All are NULL for VARIANT_NOT_REFUSED. */
struct variant_refusal_words {
    const char *name;   /* for JSON */
    const char *brief;  /* a few words, for a narrow column */
    const char *reason; /* it follows "because", and "it" is a draw or a frame */
    const char *remedy; /* in the imperative, with no capital and no full stop; may be NULL */
    const char *text;   /* "REASON; REMEDY", or the reason alone */
};

extern const struct variant_refusal_words variant_refusals[VARIANT_REFUSAL_COUNT];

/* The one to give of the two. Either may be VARIANT_NOT_REFUSED. */
enum variant_refusal variant_refusal_first(enum variant_refusal one, enum variant_refusal other);

/* As null, or as an object with a cause, a reason and a remedy. */
void variant_refusal_write(struct json *json, const char *key, enum variant_refusal refusal);

struct refused_draws {
    size_t count;
    enum variant_refusal reason;
};

/* Adds nothing for VARIANT_NOT_REFUSED. */
void refused_draws_add(struct refused_draws *draws, enum variant_refusal reason, size_t count);
