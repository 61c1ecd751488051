#include "profiler/trigger.h"

#include "profiler/app_counters.h"

#include <string.h>

/* The next "and" or "or" that stands as a word, or else the end. */
static const char *find_joint(const char *text) {
    for (text += strspn(text, " \t"); *text; text += strspn(text, " \t")) {
        char word[8];
        size_t length = strcspn(text, " \t");
        text_format(word, sizeof word, "%.*s", (int)length, text);
        if (text_equals_in_any_case(word, "and") || text_equals_in_any_case(word, "or")) {
            break;
        }
        text += length;
    }
    return text;
}

static bool parse_term(struct trigger_term *term, const char *text, size_t length,
                       struct error *error) {
    if (!comparison_parse(&term->comparison, text, length, error)) {
        return false;
    }
    char *name = term->comparison.name;
    bool is_from_app = text_starts_with(name, COUNTER_APP_PREFIX);
    if (is_from_app) {
        struct app_counter_name full = app_counter_name(name);
        text_format(name, sizeof term->comparison.name, "%s", full.text);
    }
    term->counter = counter_find(name);
    /* The search of the choices fails too, and words the error. */
    return term->counter != COUNTER_NONE || is_from_app ||
           choices_find(&counter_choices, name, &(int){0}, error);
}

bool trigger_parse(struct trigger *trigger, const char *text, struct error *error) {
    struct trigger parsed = {0};
    if (strlen(text) >= sizeof parsed.text) {
        return FAIL(error, "a trigger takes up to %zu bytes", sizeof parsed.text - 1);
    }
    text_format(parsed.text, sizeof parsed.text, "%s", text);
    bool follows_or = false;
    for (bool goes_on = !text_equals_in_any_case(text, "off"); goes_on;) {
        if (parsed.count == TRIGGER_MAX_TERMS) {
            return FAIL(error, "a trigger takes up to %d comparisons", TRIGGER_MAX_TERMS);
        }
        const char *joint = find_joint(text);
        struct trigger_term *term = &parsed.terms[parsed.count++];
        term->follows_or = follows_or;
        if (!parse_term(term, text, (size_t)(joint - text), error)) {
            return false;
        }
        goes_on = *joint != '\0';
        follows_or = text_lower(*joint) == 'o';
        text = joint + strcspn(joint, " \t");
    }
    *trigger = parsed;
    return true;
}

struct reading {
    double value;
    bool is_lower_bound;
};

static struct reading read_term(const struct trigger_term *term, const struct sample *sample) {
    enum counter_id id =
        term->counter == COUNTER_NONE ? counter_find(term->comparison.name) : term->counter;
    bool is_lower_bound = id == COUNTER_ERRORS && !number_known(sample_get(sample, id));
    return (struct reading){sample_get(sample, is_lower_bound ? COUNTER_ERRORS_SEEN : id),
                            is_lower_bound};
}

/* A lower bound meets a comparison if every value from it upwards does. */
static bool holds(const struct trigger_term *term, const struct sample *sample) {
    const struct comparison *comparison = &term->comparison;
    struct reading reading = read_term(term, sample);
    return comparison_holds(comparison, reading.value) &&
           (!reading.is_lower_bound || (comparison->limit <= reading.value &&
                                        comparison_holds(comparison, reading.value + 1)));
}

bool trigger_fires(const struct trigger *trigger, const struct sample *sample) {
    bool all_hold = trigger->count > 0;
    for (size_t i = 0; i < trigger->count && !(all_hold && trigger->terms[i].follows_or); i++) {
        all_hold = (all_hold || trigger->terms[i].follows_or) && holds(&trigger->terms[i], sample);
    }
    return all_hold;
}

struct error trigger_describe(const struct trigger *trigger, const struct sample *sample) {
    struct error words = {""};
    for (const struct trigger_term *term = trigger->terms; term < trigger->terms + trigger->count;
         term++) {
        struct reading reading = read_term(term, sample);
        bool is_time =
            term->counter != COUNTER_NONE && counter_get(term->counter)->unit == COUNTER_UNIT_MS;
        if (holds(term, sample)) {
            text_format_more(words.text, sizeof words.text,
                             is_time ? "%s%s %s %.2f" : "%s%s %s %.15g",
                             words.text[0] ? " and " : "", term->comparison.name,
                             reading.is_lower_bound ? "≥" : "=", reading.value);
        }
    }
    return words;
}

unsigned trigger_known_terms(const struct trigger *trigger, const struct sample *sample) {
    unsigned known = 0;
    for (size_t i = 0; i < trigger->count; i++) {
        known |= (unsigned)number_known(read_term(&trigger->terms[i], sample).value) << i;
    }
    return known;
}

/* NULL if a captured frame has it. */
static const char *why_unknown_in_capture(enum counter_id id) {
    switch (id) {
    case COUNTER_PRESENT_MS:
    case COUNTER_WAIT_MS:
    case COUNTER_HUD_MS:
    case COUNTER_DISTURBED_MS:
        return "is known only after the present, when the frame is gone";
    case COUNTER_THREAD_CPU_MS:
    case COUNTER_PROCESS_CPU_MS:
    case COUNTER_DRIVER_THREADS_MS:
        return "cannot be told from the CPU time of the capture";
    case COUNTER_DRIVER_BYTES:
    case COUNTER_RSS_BYTES:
        return NULL;
    default:
        break;
    }
    bool is_sampled = (id >= COUNTER_VERTEX_MS && id <= COUNTER_SAMPLING_MS) ||
                      (id < BUILTIN_COUNTER_COUNT && builtin_counters[id].is_sparse);
    return is_sampled ? "is not measured in a frame that is being captured" : NULL;
}

bool trigger_check_for_capture(const struct trigger *trigger, struct error *error) {
    for (const struct trigger_term *term = trigger->terms; term < trigger->terms + trigger->count;
         term++) {
        const char *why = why_unknown_in_capture(term->counter);
        if (why) {
            return FAIL(error, "%s %s; use frame_ms, gpu_wait_ms or a count, or 'trigger'",
                        term->comparison.name, why);
        }
    }
    return true;
}
