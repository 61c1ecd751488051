/* A recording in other forms. A failure to write shows in the stream's error flag. */
#pragma once

#include "cli/recording/recording.h"

#include <stdio.h>

/* False without memory. */
typedef bool recording_writer(FILE *out, const struct recording *recording);

recording_writer write_csv;
recording_writer write_mangohud;
recording_writer write_perfetto; /* after summary_add_stutters */
