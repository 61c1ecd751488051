#include "hud/figures.h"

#include <string.h>

static const struct figure unknown_figure = {"n/a"};

struct figure figure_count(double count) {
    if (!number_known(count)) {
        return unknown_figure;
    }
    char digits[24];
    size_t length = strlen(text_format(digits, sizeof digits, "%.0f", count));
    struct figure figure = {0};
    size_t written = 0;
    for (size_t i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) {
            figure.text[written++] = ',';
        }
        figure.text[written++] = digits[i];
    }
    return figure;
}

/* Three significant digits, but at most three decimals. */
static struct figure three_digits(double value, const char *unit) {
    if (!number_known(value)) {
        return unknown_figure;
    }
    struct figure figure;
    text_format(figure.text, sizeof figure.text, "%.*f%s", number_decimals(value), value, unit);
    return figure;
}

struct figure figure_ms(double ms) {
    return three_digits(ms, " ms");
}

struct figure figure_fps(double frame_ms) {
    return three_digits(frame_ms > 0 ? 1000 / frame_ms : UNKNOWN, "");
}

struct figure figure_percent(double share) {
    struct figure figure = unknown_figure;
    if (__builtin_isfinite(share)) {
        text_format(figure.text, sizeof figure.text, "%.0f%%", share * 100);
    }
    return figure;
}

struct figure figure_times(double factor) {
    return three_digits(factor, "×");
}

struct figure figure_brief(double count) {
    static const char *const prefixes[] = {"k", "M", "G", "T"};
    struct figure figure;
    if (count < 1e5) {
        text_format(figure.text, sizeof figure.text, "%.0f", count);
        return figure;
    }
    size_t prefix = 0;
    while ((count /= 1000) >= 999.5 && prefix + 1 < COUNT_OF(prefixes)) {
        prefix++;
    }
    return three_digits(count, prefixes[prefix]);
}

struct figure figure_bytes(double bytes) {
    struct figure figure;
    number_format_bytes(figure.text, bytes);
    return figure;
}

struct figure figure_elapsed(double seconds) {
    unsigned whole = (unsigned)seconds;
    struct figure figure;
    if (whole < 3600) {
        text_format(figure.text, sizeof figure.text, "%u:%02u", whole / 60, whole % 60);
    } else {
        text_format(figure.text, sizeof figure.text, "%u:%02u:%02u", whole / 3600, whole / 60 % 60,
                    whole % 60);
    }
    return figure;
}

struct figure figure_of(enum counter_id counter, double value) {
    static struct figure (*const writers[COUNTER_UNIT_KINDS])(double) = {
        figure_count, figure_ms, figure_bytes, figure_count};
    /* A sampled time is an estimate, since it is shown for other frames than its own. */
    bool is_estimate =
        counter_get(counter)->is_estimated ||
        (counter_get(counter)->is_sparse && counter_get(counter)->unit == COUNTER_UNIT_MS);
    struct figure figure;
    text_format(figure.text, sizeof figure.text, "%s%s",
                is_estimate && number_known(value) ? "≈" : "",
                writers[counter_get(counter)->unit](value).text);
    return figure;
}
