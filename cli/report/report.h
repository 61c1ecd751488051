/* A recording as one HTML page. The folder "page" holds its markup, style and scripts. */
#pragma once

#include "cli/recording/writers.h"

recording_writer write_report;
