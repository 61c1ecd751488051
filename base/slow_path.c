#include "base/slow_path.h"

atomic_int slow_path_users;
atomic_int slow_path_light_users;
