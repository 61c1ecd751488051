/* What the system says of this process. */
#pragma once

/* UNKNOWN without /proc. */
double process_resident_bytes(void);
