/* A recording as one HTML page. The folder "page" holds what shows it. */
#pragma once

#include "cli/recording/writers.h"

recording_writer write_report;
