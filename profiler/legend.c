#include "profiler/legend.h"

#include "base/number.h"

/* Okabe and Ito's colours for colour-blind readers, then some of Paul Tol's. */
static const uint32_t program_colors[LEGEND_PROGRAM_COLORS] = {
    0x56b4e9, 0xe69f00, 0x009e73, 0xf0e442, 0x0072b2, 0xd55e00,
    0xcc79a7, 0xeeeeee, 0x332288, 0x882255, 0x225522, 0x777777,
};

uint32_t legend_program_color(size_t index) {
    return program_colors[index % LEGEND_PROGRAM_COLORS];
}

/* Red fills up first, then green, so the ramp only ever gets lighter. Blue counts the layers. */
static const int layer_steps[3] = {64, 24, 8};

uint32_t legend_overdraw_color(int layers) {
    uint32_t rgb = 0;
    for (size_t i = 0; i < 3; i++) {
        rgb = rgb << 8 | (uint32_t)MIN_OF(layer_steps[i] * layers, 255);
    }
    return rgb;
}

static bool is_on_ramp(const struct pixel_value *value, int layers) {
    const double tolerance = 10; /* of 255; 16-bit targets round that far */
    for (size_t i = 0; i < 2; i++) {
        double seen = MIN_OF(value->components[i] / value->full, 1) * 255;
        if (!(__builtin_fabs(seen - MIN_OF(layer_steps[i] * layers, 255)) <= tolerance)) {
            return false;
        }
    }
    return true;
}

/* The edges of a multisampled picture lie between the steps, so some pixels may be off. */
struct overdraw legend_count_layers(const struct pixels *pixels) {
    const double min_share_on_ramp = 0.9;
    const double max_layers = 1e6;
    bool is_color = pixels->format == PIXEL_RGBA8 || pixels->format == PIXEL_RGB10_A2 ||
                    pixels->format == PIXEL_RGBA32F;
    size_t count = pixels->data && is_color ? pixels_count(pixels) : 0;
    struct overdraw overdraw = {0};
    size_t on_ramp = 0;
    for (size_t i = 0; i < count; i++) {
        struct pixel_value value = pixels_value(pixels, i);
        double exact = value.components[2] / value.full * 255 / layer_steps[2];
        int layers = exact > 0 ? number_round(MIN_OF(exact, max_layers)) : 0;
        overdraw.mean += layers;
        overdraw.is_at_least |= value.full > 1 && layers > OVERDRAW_MAX_LAYERS;
        on_ramp += is_on_ramp(&value, layers);
    }
    bool is_ramp = overdraw.mean > 0 && (double)on_ramp >= min_share_on_ramp * (double)count;
    overdraw.mean = is_ramp ? overdraw.mean / (double)count : UNKNOWN;
    return overdraw;
}
