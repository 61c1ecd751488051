#include "base/number.h"

#include "base/array.h"
#include "base/text.h"

#include "base/array.h"

#include <stdlib.h>

static int compare_doubles(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

double number_median(double *values, size_t count) {
    if (count == 0) {
        return UNKNOWN;
    }
    qsort(values, count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

double number_spread(double *values, size_t count, double center) {
    for (size_t i = 0; i < count; i++) {
        values[i] = __builtin_fabs(values[i] - center);
    }
    return number_median(values, count);
}

double number_margin(double *values, size_t count, double median) {
    /* margin = 1.96 * 1.253 * sigma / sqrt(count), where sigma = 1.483 * spread. */
    const double spreads = 1.96 * 1.253 * 1.483;
    return spreads * number_spread(values, count, median) / __builtin_sqrt((double)count);
}

char *number_format_bytes(char text[NUMBER_BYTES_SIZE], double bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < COUNT_OF(units); unit++) {
        bytes /= 1024;
    }
    int decimals = unit ? (bytes < 99.95) + (bytes < 9.995) : 0;
    return number_known(bytes)
               ? text_format(text, NUMBER_BYTES_SIZE, "%.*f %s", decimals, bytes, units[unit])
               : text_format(text, NUMBER_BYTES_SIZE, "n/a");
}

double number_round_up_readable(double value) {
    static const double steps[] = {1, 2, 4, 5};
    double thousandths = 1;
    for (int power = 0; power < 24; power++) {
        for (size_t i = 0; i < COUNT_OF(steps); i++) {
            if (steps[i] * thousandths / 1000 >= value) {
                return steps[i] * thousandths / 1000;
            }
        }
        thousandths *= 10;
    }
    return value;
}
