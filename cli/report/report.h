/* A recording as the element of a page that holds it: an annotated .vhud file. */
#pragma once

#include "cli/recording/writers.h"

recording_writer write_report_data; /* after summary_add_stutters */
