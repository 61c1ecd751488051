#include "inject/session/watch.h"

atomic_int watch_count;
