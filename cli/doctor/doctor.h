/* vhud doctor: what works on this machine, and how to fix the rest. */
#pragma once

/* The exit status: 1 if vhud could not run any app here. */
int doctor_run(void);
