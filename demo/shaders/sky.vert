// A dome around the eye, with its rows crowded near the horizon, where the colour changes fastest.
layout(location = 0) in vec2 a_grid;

out vec4 v_color;

void main() {
    float rise = mix(-0.2, 1.0, a_grid.y);
    float latitude = rise * abs(rise) * TAU / 4.0;
    float longitude = a_grid.x * TAU;
    vec3 direction = vec3(cos(longitude), 0.0, sin(longitude)) * cos(latitude);
    direction.y = sin(latitude);
    v_color = vec4(sky_color(direction), 1.0);
    gl_Position = u_view_projection * vec4(u_eye.xyz + 1500.0 * direction, 1.0);
}
