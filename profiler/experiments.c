#include "profiler/experiments.h"

const struct experiment experiments[EXPERIMENT_COUNT] = {
    [EXPERIMENT_2X2] = {"2x2", "2x2 textures", "no texture bandwidth"},
    [EXPERIMENT_NULL_VIEWPORT] = {"null-viewport", "null viewport", "no pixel work"},
    [EXPERIMENT_NO_DRAWS] = {"no-draws", "no draws", "only the app is left"},
    [EXPERIMENT_FLAT_SHADER] = {"flat-shader", "flat shader", "no fragment shading"},
    [EXPERIMENT_WIREFRAME] = {"wireframe", "wireframe", "the triangles' edges"},
    [EXPERIMENT_OVERDRAW] = {"overdraw", "overdraw", "layers in each pixel"},
    [EXPERIMENT_SHADER_MAP] = {"shader-map", "shader map", "a colour a program"},
    [EXPERIMENT_MIP_COLORS] = {"mip-colors", "mip colours", "a colour a level"},
    [EXPERIMENT_NO_BLEND] = {"no-blend", "no blending", "no reading targets"},
    [EXPERIMENT_NO_FILTERING] = {"no-filtering", "no filtering", "one texel a sample"},
    [EXPERIMENT_NO_VSYNC] = {"no-vsync", "no vsync", "no wait to present"},
};

const struct choices experiment_choices = CHOICES("experiment", experiments);
