/* Frames of many shapes, which tests build with frame pointers too. Each calls `innermost`. */
#pragma once

#include <stddef.h>

struct shape {
    const char *name;
    int (*run)(int);
};

extern const struct shape shapes[];
extern const size_t shape_count;

int innermost(int number);
int takes_many(int a, int b, int c, int d, int e, int f, int g, int h);
