// The raster bottleneck: many blended layers over the whole screen, where one would do.
layout(location = 0) in vec2 a_grid;

out vec4 v_color;

void main() {
    float share = u_tint.a;
    float glare = ramp(1.15, 0.0, length((a_grid - vec2(0.0, 0.62)) * vec2(1.0, 1.3)));
    // Each layer rounds to 8 bits at a different point, so that the sum shows no bands.
    float stagger = ((float(gl_InstanceID) + 0.5) * share - 0.5) / 255.0;
    v_color = vec4(u_tint.rgb * glare * share + stagger, 0.0);
    gl_Position = vec4(2.0 * a_grid - 1.0, -0.99, 1.0);
}
