/*
 * One launch may start many processes that render. The launcher leaves a token, an empty file, and
 * the first to present a frame takes it. Only that one follows the script, and writes files under
 * the names that were given.
 */
#pragma once

#include "base/output_kind.h"
#include "inject/launch/options.h"

void launch_token_issue(const struct options *options);

/* Whether this process may yet turn out to be the first. */
bool launch_token_is_available(const struct options *options);

/* Whether this process is the first. It stays so through an exec. */
bool launch_token_take(const struct options *options);

/* Whether the file of --log or --record has been written since the launch. */
bool launch_token_output_has_changed(const char *path, enum output_kind kind);

/*
 * For the launched process, as it exits. Removes the token and is true if no process has rendered
 * and no child is left that could.
 */
bool launch_token_expire(void);

/* Whether the launch had --frames and named an output. Safe in a signal handler. */
bool launch_token_needs_output(void);
