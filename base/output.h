/*
 * The one way that vhud writes a user's file. An output replaces only an empty file or one of its
 * own kind that no other writer has open, and keeps that file's mode, owner and links. A stream,
 * which is a pipe, a character device or a descriptor such as /dev/stdout, is only written to.
 */
#pragma once

#include "base/descriptor.h"
#include "base/error.h"
#include "base/output_kind.h"

/* In a file's name, it stands for the first number that is not in use. */
#define OUTPUT_NUMBER_MARK "{n}"

/* A zeroed one is closed. */
struct output {
    char *path;
    enum output_kind kind;
    struct descriptor file;
    void *lock; /* a mapping, which a forked child does not inherit; NULL for none */
    unsigned fork_generation;
    char *draft_path; /* NULL where it is written in place */
    char *final_path; /* what the draft replaces, with symbolic links followed */
};

/* Whether it could be written now. Creates and changes nothing. */
bool output_check(const char *path, enum output_kind kind, struct error *error);

/* Whether what is there now, if anything, may be replaced. */
bool output_check_kind(const char *path, enum output_kind kind, struct error *error);

/* NULL for none. */
const char *output_find_number_mark(const char *path);

bool output_is_stream(const char *path);
bool output_is_in_use(const char *path);

/* Whether two paths lead to one file, which need not exist yet. Never true of a stream. */
bool output_is_same_file(const char *first, const char *second);

/* Changes whenever the file is written. It is 0 where there is nothing to lose. */
uint64_t output_stamp(const char *path);

/* For a file that grows as the app runs. It is emptied, and is in use until it is closed. */
bool output_open(struct output *output, const char *path, enum output_kind kind,
                 struct error *error);
bool output_write(struct output *output, const void *data, size_t size, struct error *error);
void output_close(struct output *output);

/*
 * Ends an existing file of that kind with `ending`, unless it ends so already or is in use. Its
 * time of modification stays, so that make(1) does not take it for new.
 */
void output_amend(const char *path, enum output_kind kind, const struct text *ending);

/* For a file that replaces the old one only once it is complete, where its links allow that. */
bool output_open_draft(struct output *output, const char *path, enum output_kind kind,
                       struct error *error);

/* Closes a draft. `failure` is an errno value from writing it, or 0. */
bool output_commit(struct output *output, int failure, struct error *error);

/* Through a draft. */
bool output_save(const char *path, enum output_kind kind, const struct text *contents,
                 struct error *error);
