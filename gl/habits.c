#include "gl/habits.h"

atomic_uint gl_habits;
