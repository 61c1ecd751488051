/* Where the app creates the objects that it keeps, from a sample of them. Safe on any thread. */
#pragma once

#include "gl/object.h"
#include "stacks/stack.h"

struct gl_origin;

/* Has the stacks taken of the next few objects of that kind. */
void gl_origins_start_sample(enum gl_object_kind kind);

/* For an object that this thread has just created. NULL unless it is in a sample. */
struct gl_origin *gl_origins_add_object(enum gl_object_kind kind);
void gl_origins_remove_object(struct gl_origin *origin);

/* The one of which the most sampled objects still exist. NULL before any sample. */
const struct stack *gl_origins_commonest(enum gl_object_kind kind);
