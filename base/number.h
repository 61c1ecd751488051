/* Small arithmetic. The preloaded library does not link libm. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MIN_OF(MAX_OF(value, low), high)

/* A figure that was not measured. It spreads through arithmetic and prints as "n/a". */
#define UNKNOWN __builtin_nan("")

static inline bool number_known(double value) {
    return !__builtin_isnan(value);
}

static inline double number_or_zero(double value) {
    return number_known(value) ? value : 0;
}

static inline int number_floor(double value) {
    int whole = (int)value;
    return whole > value ? whole - 1 : whole;
}

static inline int number_ceil(double value) {
    return -number_floor(-value);
}

static inline int number_round(double value) {
    return number_floor(value + 0.5);
}

/* 0 for what is negative, unknown or out of range. */
static inline uint64_t number_round_to_count(double value) {
    return value > 0 && value < 0x1p62 ? (uint64_t)(value + 0.5) : 0;
}

/* Sorts `values`, and gives UNKNOWN when there are none. */
double number_median(double *values, size_t count);

/*
 * The median absolute deviation from `center`, a spread that outliers do not move. Overwrites
 * `values`.
 */
double number_spread(double *values, size_t count, double center);

/* Half the 95% confidence interval of their `median`. Overwrites `values`. */
double number_margin(double *values, size_t count, double median);

/* How many decimals give three significant digits, but at most three. */
static inline int number_decimals(double value) {
    return (value < 99.95) + (value < 9.995) + (value < 0.9995);
}

enum {
    NUMBER_BYTES_SIZE = 24
};

/* "640 B", "1.50 MiB" or "n/a". Returns `text`. */
char *number_format_bytes(char text[NUMBER_BYTES_SIZE], double bytes);

/* The smallest of 1, 2, 4 and 5 times a power of ten that is at least `value`. */
double number_round_up_readable(double value);
