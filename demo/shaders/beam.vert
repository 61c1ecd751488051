// A fan along the model's Z axis, turned about that axis to face the eye.
layout(location = 0) in vec2 a_grid;

out vec4 v_color;

void main() {
    vec3 axis = u_model[2].xyz;
    vec3 to_eye = normalize(u_eye.xyz - u_model[3].xyz);
    vec3 across = cross(to_eye, axis);
    float along = a_grid.x;
    float offset = 2.0 * a_grid.y - 1.0;
    float half_width = mix(0.35, 2.6, along);
    vec3 world = u_model[3].xyz + 22.0 * along * axis;
    world += across / max(length(across), 0.01) * offset * half_width;

    // Seen end on, the fan would give away that it is flat.
    float strength = (1.0 - along) * (1.0 - along) * ramp(1.0, 0.0, abs(offset));
    v_color = vec4(vec3(0.4, 0.34, 0.2) * strength * ramp(0.1, 0.6, length(across)), 0.0);
    gl_Position = u_view_projection * vec4(world, 1.0);
}
