// A square that faces the eye. The model matrix gives its centre and radius.
layout(location = 0) in vec2 a_grid;

out vec2 v_uv;
out vec4 v_color;

void main() {
    // Pulled towards the eye, so that a lamp's housing does not cut into its glow.
    vec3 center = u_model[3].xyz + 0.9 * normalize(u_eye.xyz - u_model[3].xyz);
    vec2 corner = (2.0 * a_grid - 1.0) * u_model[0].x;
    vec3 world = center + u_right.xyz * corner.x + vec3(0.0, corner.y, 0.0);
    v_uv = a_grid;
    v_color = u_tint;
    gl_Position = u_view_projection * vec4(world, 1.0);
}
