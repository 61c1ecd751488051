/* vhud --help, made from the tables that it describes. */
#pragma once

#define USAGE_LINE "vhud [OPTIONS] [--] APP [ARGS...]"

void usage_print(void);
