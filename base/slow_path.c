#include "base/slow_path.h"

atomic_int slow_path_users;
