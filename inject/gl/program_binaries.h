/*
 * Gives a program that the app loads as a binary the sources that it had when the app fetched that
 * binary. Called from inject/gl/notes.txt, around the app's calls.
 */
#pragma once

#include "base/digest.h"
#include "gl/driver.h"

void program_binaries_before_fetch(void);
void program_binaries_after_fetch(GLuint program, const GLenum *format, const void *bytes,
                                  const GLsizei *length);

/*
 * Returns the binary's digest. Under program_binaries=recompile, it replaces a binary of unknown
 * source with one that the driver will not link.
 */
struct digest program_binaries_before_load(GLenum format, const void **bytes, GLsizei *length);
void program_binaries_after_load(GLuint program, struct digest binary);

/* GL rejects a link while transform feedback uses the program, which then stays as it was. */
void program_binaries_before_link(void);
void program_binaries_after_link(GLuint program);
