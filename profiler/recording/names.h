/* The texts that entries refer to by number: one table for the process, safe on any thread. */
#pragma once

#include "profiler/recording/entries.h"

enum {
    MAX_NAMES = 8192,
    NAME_MAX_BYTES = 120,
};

/* A negative `length` means all. 0 stands for "", and for every new name once the table is full. */
uint32_t names_number(const char *text, int length);

/* Writes those after the first `count`, and returns how many there are. */
uint32_t names_write(struct entries *entries, uint32_t count);
