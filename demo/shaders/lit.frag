uniform mediump sampler2D u_image;
uniform highp sampler2DShadow u_shadow_map;

in vec3 v_shade;
in vec3 v_sunlight;
in vec3 v_shadow_position;
in vec2 v_uv;

out vec4 o_color;

void main() {
    // Two filtered taps are enough to soften the edge.
    const vec3 spread = vec3(0.6, 0.4, 0.0) / 1024.0;
    float lit = 0.5 * (texture(u_shadow_map, v_shadow_position - spread) +
                       texture(u_shadow_map, v_shadow_position + spread));
    bool is_mapped = all(lessThan(abs(v_shadow_position - 0.5), vec3(0.5)));
    vec3 color = v_shade + v_sunlight * (is_mapped ? lit : 1.0);
    o_color = vec4(color * (texture(u_image, v_uv).r + 0.06), 1.0);
}
