/* What the colours of a picture experiment stand for, as the page shows it under the picture. */
#pragma once

#include "base/json.h"
#include "frame_debugger/picture_legend.h"

/* The field "legend". `mask` has the experiments under which the picture was made. */
void color_key_write(struct json *json, const struct picture_legend *legend, unsigned mask);
