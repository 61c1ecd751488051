/* A .vhud file, read into memory. */
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "base/bytes.h"
#include "base/error.h"
#include "base/id_map.h"
#include "profiler/recording/format.h"
#include "stacks/stack.h"

/* It follows the file's name, as `damage` does. */
#define RECORDING_IS_STALE "is stale: a later run was to replace it, and recorded nothing"

/* The keys of the system entries that annotations add. */
#define RECORDING_KEY_ANNOTATED "annotated"
#define RECORDING_KEY_DAMAGE "damage"

/* Of a call in a site entry. */
enum site_flag {
    SITE_IS_RUNTIME = 1,
    SITE_IS_INLINED = 2,
};

/* The frames that are kept. A zeroed one keeps all. */
struct selection {
    uint64_t from;
    uint64_t to;
    uint64_t surface;
};

struct column {
    const char *name;
    const char *label;
    enum column_unit unit;
    unsigned flags;
    bool is_app_counter;
    uint64_t app_name; /* such a counter's number for recording_name */
    bool is_skipped;   /* its values are not kept */
    size_t filled;     /* past this, no frame has a value */
    size_t capacity;
    double *values; /* times are in ms */
};

struct recorded_frame {
    uint64_t number;
    uint64_t surface;
    uint64_t end_ns;
    uint64_t conditions; /* a number for recording_name */
    size_t last_detail;  /* 1 + its index in `details`; 0 for none */
};

/* A thread, GPU, calls, samples or hitch entry, less its frame number. See details.h. */
struct detail {
    enum entry_type type;
    struct cursor body;
    size_t previous; /* of the same frame */
};

struct recorded_mark {
    uint64_t frame;
    uint64_t ns;
    const char *text;
};

struct recorded_message {
    const char *kind;
    const char *text;
    uint64_t count;
    uint64_t first_frame;
    uint64_t last_frame;
    struct stack stack; /* may be empty */
};

/* Sums over `program_frames` frames. */
struct recorded_program {
    uint64_t name;
    double binds;
    double draws;
    double triangles;
};

struct recorded_profile {
    uint64_t frame;
    const char *json;
};

/* Strings come from the file unchecked, and need not be valid UTF-8. */
struct recording {
    const char *path;
    struct selection selection;
    struct text bytes;
    struct arena texts;
    ARRAY(struct system_pair {
        const char *key;
        const char *value;
    })
    system;
    ARRAY(struct column) columns;
    size_t declared_columns; /* those come first, before the app's */
    ARRAY(const char *) names;
    ARRAY(uint32_t) modules; /* what modules_add gave for each of the file's */
    ARRAY(struct recorded_frame) frames;
    ARRAY(struct detail) details;
    ARRAY(struct recorded_mark) marks;
    ARRAY(struct recorded_message) messages;
    ARRAY(struct recorded_program) programs;
    double program_frames;
    uint64_t last_program_frame;
    ARRAY(struct recorded_profile) profiles;
    struct error damage; /* where and why its frames stop early; "" if they do not */
    bool is_stale;       /* a later run was to replace it */
};

/* A damaged file gives what lies before the damage. Call recording_finish either way. */
bool recording_read(struct recording *recording, const char *path, struct selection selection,
                    struct error *error);

/* The same, once `path`, `selection` and `bytes` are set. */
bool recording_parse(struct recording *recording, struct error *error);
void recording_finish(struct recording *recording);

/* Both give "" for one that is not there. */
const char *recording_system(const struct recording *recording, const char *key);
const char *recording_name(const struct recording *recording, uint64_t number);

/* In any letter case, and with or without "_estimated" or "app.". NULL for none. */
const struct column *recording_column(const struct recording *recording, const char *name);

/* The index of the first frame with that number or a higher one. */
size_t recording_seek(const struct recording *recording, uint64_t number);

/* The same. False unless that very frame is kept. */
bool recording_find(const struct recording *recording, uint64_t number, size_t *index);

/*
 * The index of the first frame that counts in statistics. Frame 1 holds the app's loading, and is
 * left out unless it is alone or --from names it.
 */
size_t recording_first_counted(const struct recording *recording);

/* What any of the counted frames ran under, such as "2x2 exact"; "" for nothing. */
struct error recording_conditions(const struct recording *recording);

/* `column` may be NULL. UNKNOWN where the frame has no value. */
double column_value(const struct column *column, size_t frame);
bool column_set(struct column *column, size_t frame, double value);
