// Faces are flat, so all lighting but the shadow is worked out here.
layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec4 a_color;

out vec3 v_shade;
out vec3 v_sunlight;
out vec3 v_shadow_position;
out vec2 v_uv;

void main() {
    vec4 world = u_model * vec4(a_position, 1.0);
    vec3 normal = normalize(mat3(u_model) * a_normal);
    vec3 ray = world.xyz - u_eye.xyz;
    float fog = fog_amount(length(ray));
    vec3 albedo = a_color.rgb * u_tint.rgb;
    vec3 shade = albedo * mix(ambient_light(normal), vec3(1.05), a_color.a);

    v_shade = mix(shade, sky_color(normalize(ray)), fog);
    v_sunlight = albedo * sun_light(normal) * (1.0 - a_color.a) * (1.0 - fog);
    // Lifted off the surface, so that it does not shadow itself.
    v_shadow_position = 0.5 + 0.5 * (u_shadow_projection * (world + vec4(0.06 * normal, 0.0))).xyz;
    v_uv = 0.25 * (abs(a_normal.y) > 0.6 ? a_position.xz
                                         : vec2(a_position.x + a_position.z, a_position.y));
    gl_Position = u_view_projection * world;
}
