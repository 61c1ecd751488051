#include "cli/recording/stutter_list.h"

#include "base/number.h"
#include "base/real_time.h"
#include "cli/recording/printing.h"
#include "cli/recording/trust.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct listing {
    FILE *out;
    const struct recording *recording;
    const char *bold;
    const char *faint;
    const char *plain;
    struct id_map first_frames; /* the number of the frame that showed each stack */
    size_t causes[CAUSE_COUNT];
};

static bool takes_styles(FILE *out) {
    const char *no_color = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return isatty(fileno(out)) && !(no_color && *no_color) && terminal &&
           strcmp(terminal, "dumb") != 0;
}

static double seconds_of(const struct recorded_frame *frame) {
    return (double)frame->end_ns / NS_PER_SECOND;
}

/* Without the calls that start a program or a thread. */
static size_t count_shown(const struct call_stack *stack) {
    size_t count = stack->count;
    for (; count > 1; count--) {
        const struct call_site *site = &stack->sites[count - 1];
        const char *function = site->symbol.function;
        if (!call_site_is_runtime(site) && !(function && strcmp(function, "_start") == 0)) {
            break;
        }
    }
    return count;
}

static void put_site(const struct listing *listing, const struct call_site *site, int width) {
    const struct symbol *symbol = &site->symbol;
    struct call_site_text name = call_site_name(site);
    const char *place = symbol->file       ? symbol->file
                        : symbol->function ? call_site_module(site)
                                           : NULL;
    fprintf(listing->out, "    %s", name.text);
    if (place) {
        int padding = MAX_OF(width - (int)text_count_characters(name.text), 0);
        fprintf(listing->out, "%*s  %s%s", padding, "", listing->faint, printable(place).text);
        if (symbol->file && symbol->line) {
            fprintf(listing->out, ":%u", symbol->line);
        }
        fputs(listing->plain, listing->out);
    }
    fputc('\n', listing->out);
}

static void put_stack(const struct listing *listing, const struct call_stack *stack) {
    const size_t max_width = 40;
    const struct call_site *end = stack->sites + count_shown(stack);
    const struct call_site *main_site = call_stack_main_site(stack);
    size_t width = 0;
    for (const struct call_site *site = stack->sites; site < end; site++) {
        size_t length = text_count_characters(call_site_name(site).text);
        width = length <= max_width ? MAX_OF(width, length) : width;
    }
    for (const struct call_site *site = stack->sites; site < end; site++) {
        put_site(listing, site, (int)width);
        if (site == main_site && site->symbol.source) {
            fprintf(listing->out, "      %s%u |%s %s\n", listing->faint, site->symbol.line,
                    listing->plain, printable(site->symbol.source).text);
        }
    }
}

/* Not of its addresses, since one line has many. */
static uint64_t hash_lines(const struct call_stack *stack) {
    uint64_t hash = 0;
    for (const struct call_site *site = stack->sites; site < stack->sites + stack->count; site++) {
        struct call_site_text words = call_site_describe(site);
        hash = id_hash(hash, words.text, strlen(words.text) + 1);
    }
    return hash;
}

static bool put_stutter(struct listing *listing, const struct stutter *stutter) {
    const struct recorded_frame *frame = &listing->recording->frames.items[stutter->frame];
    const struct call_stack *stack = &stutter->explanation.stack;
    listing->causes[stutter->hitch.cause]++;
    fprintf(listing->out, "Frame %llu, at %.1f s: %s%s%s\n", (unsigned long long)frame->number,
            seconds_of(frame), listing->bold, printable(stutter->explanation.sentence).text,
            listing->plain);
    if (stack->count == 0) {
        return true;
    }
    uint64_t key = hash_lines(stack);
    bool is_new = false;
    uint64_t *first = id_map_get_or_add(&listing->first_frames, key, sizeof *first, &is_new);
    if (is_new && first) {
        *first = frame->number;
        put_stack(listing, stack);
    } else if (first) {
        fprintf(listing->out, "    %sthe same stack as in frame %llu%s\n", listing->faint,
                (unsigned long long)*first, listing->plain);
    }
    return first != NULL;
}

static void put_total(const struct listing *listing, size_t count) {
    size_t frames = listing->recording->frames.count;
    const char *plural = frames == 1 ? "" : "s";
    if (count == 0) {
        fprintf(listing->out, "No stutters in %zu frame%s.\n", frames, plural);
        return;
    }
    fprintf(listing->out, "\n%zu stutter%s in %zu frame%s", count, count == 1 ? "" : "s", frames,
            plural);
    const char *separator = ":";
    for (size_t i = 1; i <= CAUSE_COUNT; i++) {
        size_t cause = i % CAUSE_COUNT; /* the unknown come last */
        if (listing->causes[cause]) {
            fprintf(listing->out, "%s %zu %s", separator, listing->causes[cause],
                    hitch_cause_names[cause]);
            separator = ",";
        }
    }
    fputs(".\n", listing->out);
}

bool stutter_list_print_text(FILE *out, struct hitch_reader *reader) {
    struct listing listing = {out, reader->recording, "", "", ""};
    if (takes_styles(out)) {
        listing = (struct listing){out, reader->recording, "\033[1m", "\033[2m", "\033[0m"};
    }
    struct stutter stutter;
    bool has_memory = true;
    bool follows_stack = false;
    while (has_memory && hitches_next(reader, &stutter)) {
        fputs(follows_stack ? "\n" : "", out);
        has_memory = put_stutter(&listing, &stutter);
        follows_stack = stutter.explanation.stack.count > 0;
    }
    put_total(&listing, reader->count);
    id_map_finish(&listing.first_frames, free);
    return has_memory;
}

static void write_stutter(struct json *json, const struct recorded_frame *frame,
                          const struct stutter *stutter) {
    const struct hitch *hitch = &stutter->hitch;
    json_begin_object(json, NULL);
    json_integer(json, "frame", (int64_t)frame->number);
    json_number(json, "ms", stutter->busy_ms);
    json_string(json, "cause", hitch_cause_names[hitch->cause]);
    json_string(json, "text", stutter->explanation.sentence);
    json_integer(json, "surface", (int64_t)frame->surface);
    json_number(json, "time_s", seconds_of(frame));
    json_string(json, "activity", activity_names[hitch->activity]);
    json_number(json, "cause_ms",
                hitch->cause == CAUSE_UNKNOWN ? UNKNOWN : MIN_OF(hitch->ms, stutter->busy_ms));
    json_bool(json, "estimated", hitch->is_estimate);
    call_stack_write(&stutter->explanation.stack, json, "stack");
    json_end_object(json);
}

bool stutter_list_print_json(FILE *out, struct hitch_reader *reader) {
    struct json json = printing_begin_json();
    trust_write(reader->recording, &json);
    json_begin_array(&json, "stutters");
    struct stutter stutter;
    while (hitches_next(reader, &stutter)) {
        write_stutter(&json, &reader->recording->frames.items[stutter.frame], &stutter);
    }
    json_end_array(&json);
    return printing_end_json(out, &json);
}
