// The texture bottleneck: a huge texture without mipmaps, smoothed by brute force.
uniform highp sampler2D u_image;

in vec2 v_uv;
in vec4 v_color;

out vec4 o_color;

#ifdef FIXED
float surface() {
    return texture(u_image, v_uv).r;
}
#else
const int TAP_COUNT = 112;

// Each texel's alpha is noise that sends the next tap somewhere no cache expects. Every other tap
// stays near the pixel; the rest roam the whole surface for the light that the dust scatters.
float surface() {
    float nearby = 0.0;
    float scattered = 0.0;
    vec2 noise = fract(v_uv * 977.0);
    for (int i = 0; i < TAP_COUNT; i += 2) {
        vec4 near_texel = textureLod(u_image, v_uv + 0.016 * (noise - 0.5), 0.0);
        noise = fract(noise.yx + near_texel.a * vec2(1.618, 2.414));
        vec4 far_texel = textureLod(u_image, noise, 0.0);
        noise = fract(noise.yx + far_texel.a * vec2(1.618, 2.414));
        nearby += near_texel.r;
        scattered += far_texel.r;
    }
    return mix(nearby, scattered, 0.1) * 2.0 / float(TAP_COUNT);
}
#endif

void main() {
    float coverage = ramp(0.5, 0.488, distance(v_uv, vec2(0.5)));
    vec3 color = mix(vec3(0.72, 0.42, 0.6), vec3(1.04, 0.99, 0.88), surface());
    o_color = vec4(color, 1.0) * v_color * coverage;
}
