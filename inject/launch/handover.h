/* How the options travel from the launcher to every process of the app: in the environment. */
#pragma once

#include "inject/launch/options.h"

/* The config file's options go first, so that the command line overrides them. */
bool handover_send(const struct options *options, char *const *config_words, size_t config_count,
                   char *const *arguments, struct error *error);

/* Gives the defaults if the library was preloaded by hand. Never frees what it unpacks. */
void handover_receive(struct options *options);
