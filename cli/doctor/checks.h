/* The doctor's checks. Each section of them runs in a child process, and need free nothing. */
#pragma once

#include "base/error.h"

enum check_status {
    CHECK_OK,
    CHECK_ABSENT,  /* and need not be fixed */
    CHECK_PROBLEM, /* the text says how to fix it */
};

/* Prints one line of the report. */
PRINTF_LIKE(3) void doctor_say(enum check_status status, const char *name, const char *format, ...);

/* The checks of one graphics API. */
struct doctor_ops {
    /* Reports on the driver and its timer. False if no app could use this API here. */
    bool (*check_driver)(void);

    /*
     * Reports on the counters that come from the API. It leaves the device open, since the kernel
     * reports engine times only for a device that the process has open.
     */
    void (*check_counters)(void);
};

/* Ends with NULL. */
extern const struct doctor_ops *const doctor_apis[];

/* Each prints a section, and is false if vhud cannot work at all. */
bool doctor_check_input(void);
bool doctor_check_counters(void);
bool doctor_check_stacks(void);
