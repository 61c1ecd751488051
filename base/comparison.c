#include "base/comparison.h"

#include "base/array.h"

#include <string.h>

enum {
    LESS = 1,
    EQUAL = 2,
    GREATER = 4,
};

/* Longest first */
static const struct {
    const char *sign;
    unsigned outcomes;
} signs[] = {
    {"<=", LESS | EQUAL}, {">=", GREATER | EQUAL}, {"==", EQUAL}, {"!=", LESS | GREATER},
    {"<", LESS},          {">", GREATER},          {"=", EQUAL},
};

bool comparison_parse(struct comparison *comparison, const char *text, size_t length,
                      struct error *error) {
    char copy[sizeof comparison->name];
    if (length >= sizeof copy) {
        return FAIL(error, "'%.40s…' is longer than %zu bytes", text, sizeof copy - 1);
    }
    char *name = text_trim(text_format(copy, sizeof copy, "%.*s", (int)length, text));
    char *sign = name + strcspn(name, "<>=!");
    size_t index = 0;
    while (index < COUNT_OF(signs) && !text_starts_with(sign, signs[index].sign)) {
        index++;
    }
    if (index == COUNT_OF(signs)) {
        return FAIL(error, "'%s' compares nothing; it needs <, <=, >, >=, == or !=", name);
    }
    *comparison = (struct comparison){.sign = signs[index].sign, signs[index].outcomes};
    const char *number = text_trim(sign + strlen(comparison->sign));
    *sign = '\0';
    text_format(comparison->name, sizeof comparison->name, "%s", text_trim(name));
    return text_parse_decimal(number, &comparison->limit) ||
           FAIL(error, "'%s' is not a number, such as 16.7", number);
}

bool comparison_holds(const struct comparison *comparison, double value) {
    double limit = comparison->limit;
    unsigned outcome = value < limit ? LESS : value > limit ? GREATER : value == limit ? EQUAL : 0;
    return outcome & comparison->outcomes;
}
