// What stands on the island and sails around it.
#pragma once

#include "demo/scene.h"

// The scene's camera must be set already.
void island_populate(struct scene *scene);
