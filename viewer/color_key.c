#include "viewer/color_key.h"

#include "base/mip_colors.h"
#include "base/number.h"
#include "profiler/experiments.h"
#include "profiler/legend.h"

/* `rgb` is negative for words alone. */
PRINTF_LIKE(3) static void add(struct json *json, int64_t rgb, const char *format, ...) {
    char text[240];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, sizeof text, format, arguments);
    va_end(arguments);
    json_begin_object(json, NULL);
    json_string(json, "text", text);
    if (rgb >= 0) {
        json_integer(json, "swatch", rgb << 8 | 0xff);
    }
    json_end_object(json);
}

static void add_layers(struct json *json, struct overdraw overdraw) {
    add(json, -1, "Layers");
    for (int layers = 0; layers < OVERDRAW_MAX_LAYERS; layers += 1 + layers / 3) {
        add(json, legend_overdraw_color(layers), "%d", layers);
    }
    add(json, legend_overdraw_color(OVERDRAW_MAX_LAYERS), "%d+", OVERDRAW_MAX_LAYERS);
    if (number_known(overdraw.mean)) {
        add(json, -1, "mean %s%.2f×", overdraw.is_at_least ? "≥" : "", overdraw.mean);
    }
}

static void add_programs(struct json *json, const struct picture_legend *legend) {
    add(json, -1,
        legend->program_count > LEGEND_PROGRAM_COLORS ? "Programs, whose colours repeat"
                                                      : "Programs");
    for (size_t i = 0; i < MIN_OF(legend->program_count, LEGEND_PROGRAM_COLORS); i++) {
        add(json, legend_program_color(i), "%s", legend->programs[i]);
    }
}

static void add_levels(struct json *json) {
    add(json, -1, "Mip level");
    for (int level = 0; level < MIP_COLOR_COUNT; level++) {
        add(json, mip_color(level), "%d%s", level, level + 1 < MIP_COLOR_COUNT ? "" : "+");
    }
}

void color_key_write(struct json *json, const struct picture_legend *legend, unsigned mask) {
    json_begin_array(json, "legend");
    size_t empty_length = json->text.length;
    if (mask & EXPERIMENT_BIT(EXPERIMENT_OVERDRAW)) {
        add_layers(json, legend->overdraw);
    } else if (mask & EXPERIMENT_BIT(EXPERIMENT_SHADER_MAP)) {
        add_programs(json, legend);
    } else if (mask & EXPERIMENT_BIT(EXPERIMENT_MIP_COLORS)) {
        add_levels(json);
    }
    if ((mask & FLAT_COLOR_EXPERIMENTS) && legend->uncolored.count > 0) {
        add(json, -1, "Not applied to %zu of the draws: %s.", legend->uncolored.count,
            variant_refusals[legend->uncolored.reason].text);
    } else if (json->text.length > empty_length && legend->left_alone > 0) {
        add(json, -1, "Later passes may change the colours.");
    }
    json_end_array(json);
}
