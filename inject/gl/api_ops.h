/* GL and GLES as the session sees them. */
#pragma once

#include "inject/api/api.h"

extern const struct api_ops gl_api_ops;

/* Before another context, or none, is made current. */
void gl_api_leave_context(void);
