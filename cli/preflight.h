/* What can be told of an app before it runs. */
#pragma once

/* Warns of a program that the library cannot enter. It may still start others that it can. */
void preflight_warn(const char *app);
