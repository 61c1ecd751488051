#include "gl/app_features.h"

atomic_uint gl_app_features;
