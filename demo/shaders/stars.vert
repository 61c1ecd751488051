// One instance for each star, placed by a low-discrepancy sequence that is bent to look random.
layout(location = 0) in vec2 a_grid;

out vec2 v_uv;
out vec4 v_color;

void main() {
    float star = float(gl_InstanceID);
    vec3 bend = 0.3 * sin(star * vec3(5.0, 7.0, 3.0));
    vec3 random = fract(star * vec3(0.8192, 0.6710, 0.5497) + bend);
    float height = mix(0.1, 0.32, random.y);
    vec3 direction = vec3(cos(random.x * TAU), height, sin(random.x * TAU));
    vec2 corner = (2.0 * a_grid - 1.0) * mix(2.5, 4.5, random.z);
    vec3 world = u_eye.xyz + 1100.0 * direction + u_right.xyz * corner.x + vec3(0.0, corner.y, 0.0);
    float twinkle = 1.2 + 0.4 * sin(2.0 * u_time + star);
    v_uv = a_grid;
    v_color = vec4(vec3(twinkle * ramp(0.05, 0.22, height)), 0.0);
    gl_Position = u_view_projection * vec4(world, 1.0);
}
