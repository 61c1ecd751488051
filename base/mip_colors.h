/* The colour of each mip level in the mip-colors experiment, for the textures and the legend. */
#pragma once

#include <stdint.h>

enum {
    MIP_COLOR_COUNT = 6 /* the last is that of all smaller levels too */
};

/* 0xRRGGBB. Each is held exactly by 4 bits a channel, and they get lighter in turn. */
static inline uint32_t mip_color(int level) {
    static const uint32_t colors[MIP_COLOR_COUNT] = {0x222288, 0x2277cc, 0xbb3300,
                                                     0xee8833, 0xeedd11, 0xffffff};
    return colors[level < MIP_COLOR_COUNT ? level : MIP_COLOR_COUNT - 1];
}
