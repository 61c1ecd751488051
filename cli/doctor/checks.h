/* The doctor's sections. Each prints its findings, and is false if vhud cannot work at all. */
#pragma once

#include "base/error.h"

enum verdict {
    VERDICT_OK,
    VERDICT_ABSENT,  /* and need not be mended */
    VERDICT_PROBLEM, /* the text says how to mend it */
};

PRINTF_LIKE(3) void doctor_say(enum verdict verdict, const char *selector, const char *format, ...);

/* Makes a GLES context current, as an app would get one. */
bool doctor_open_context(struct error *error);

bool doctor_check_driver(void);
bool doctor_check_input(void);
bool doctor_check_counters(void);
