/* The .vhud file, as docs/format.md describes it. The numbers here are stored, and never change. */
#pragma once

#include "base/output_kind.h"

#define RECORDING_MAGIC OUTPUT_RECORDING_MAGIC

/* The keys of system entries that say how far a recording can be trusted. */
#define RECORDING_KEY_CUT_SHORT "cut_short"
#define RECORDING_KEY_STALE "stale"

/* The conditions that measure more. Any other alters what the app does. */
#define RECORDING_CONDITION_EXACT "exact"
#define RECORDING_CONDITION_CALLS "calls"

enum {
    RECORDING_VERSION = 1,
    RECORDING_MAGIC_SIZE = sizeof RECORDING_MAGIC - 1,
    RECORDING_HEADER_SIZE = RECORDING_MAGIC_SIZE + 4,
    RECORDING_BLOCK_HEADER_SIZE = 8,
    RECORDING_MAX_COLUMNS = 256, /* those that are declared, and those that go by name */
};

enum entry_type {
    ENTRY_SYSTEM = 1,
    ENTRY_COLUMN = 2,
    ENTRY_NAME = 3,
    ENTRY_FRAME = 4,
    ENTRY_VALUES = 5,
    ENTRY_APP_VALUES = 6,
    ENTRY_THREAD = 7,
    ENTRY_GPU = 8,
    ENTRY_CALLS = 9,
    ENTRY_MARK = 10,
    ENTRY_MESSAGE = 11,
    ENTRY_PROGRAMS = 12,
    ENTRY_PROFILE = 13,
    ENTRY_END = 14,
    ENTRY_MODULE = 15,
    ENTRY_SAMPLES = 16,
    ENTRY_HITCH = 17,
    ENTRY_MESSAGE_STACK = 18,
    ENTRY_SITE = 19,
    ENTRY_MODULE_PROBLEM = 20,
    ENTRY_EXPLANATION = 21,
    ENTRY_SAMPLES_LEFT_OUT = 22,
    ENTRY_TYPE_COUNT,
};

enum column_unit {
    COLUMN_COUNT = 0,
    COLUMN_MS = 1, /* stored in ns */
    COLUMN_BYTES = 2,
    COLUMN_PERCENT = 3,
    COLUMN_UNIT_COUNT,
};

enum column_flag {
    COLUMN_IS_ESTIMATED = 1,
    COLUMN_IS_LEVEL = 2, /* like memory in use: its sum over frames means nothing */
};
