/* `vhud relay` runs beside the apps, and joins them to `vhud serve` through its standard streams.
 */
#pragma once

/* `argv` starts with "relay". Returns the exit status. */
int relay_run(int argc, char **argv);
