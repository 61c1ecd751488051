/* How the options travel from the launcher to every process of the app: in the environment. */
#pragma once

#include "inject/launch/options.h"

/* The `earlier` options, from the config file, go before those of the command line. */
bool handover_send(const struct options *options, char *const *earlier, size_t earlier_count,
                   char *const *arguments, struct error *error);

/* The defaults, where the library was preloaded by hand. The options live as long as the process.
 */
void handover_receive(struct options *options);
