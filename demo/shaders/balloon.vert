// The vertex bottleneck: far more vertices than pixels, each summing ripples too fine to see.
#ifdef FIXED
const int RIPPLE_COUNT = 2;
#else
const int RIPPLE_COUNT = 80;
#endif

layout(location = 0) in vec2 a_grid;

out vec3 v_light;
out vec2 v_grid;

float flutter(vec3 point) {
    float sum = 0.0;
    for (int i = 1; i <= RIPPLE_COUNT; i++) {
        float order = float(i);
        vec3 direction = vec3(sin(2.4 * order), 0.6, cos(2.4 * order));
        sum += sin(2.0 * order * dot(point, direction) + 2.0 * u_time + sum) / (order * order);
    }
    return 0.012 * sum;
}

vec3 envelope(vec2 grid) {
    float latitude = mix(0.16, 0.499, grid.y) * TAU;
    float radius = sin(latitude) * mix(0.22, 1.0, sin(min(grid.y * 2.0, 1.0) * TAU / 4.0));
    float height = 1.3 - cos(latitude) - 0.77 * (1.0 - grid.y) * (1.0 - grid.y) * (1.0 - grid.y);
    return vec3(sin(grid.x * TAU) * radius, height, cos(grid.x * TAU) * radius);
}

void main() {
    const float nudge = 0.001;
    vec3 point = envelope(a_grid);
    vec3 around = envelope(a_grid + vec2(nudge, 0.0)) - point;
    vec3 upward = envelope(a_grid + vec2(0.0, nudge)) - point;
    vec3 normal = normalize(mat3(u_model) * cross(around / nudge, upward / nudge));
    vec3 burner = vec3(0.55, 0.36, 0.1) * ramp(0.5, 0.0, a_grid.y);

    v_light = ambient_light(normal) + 0.1 + 0.8 * sun_light(normal) + burner;
    v_grid = a_grid;
    point.xz *= 1.0 + flutter(point);
    gl_Position = u_view_projection * (u_model * vec4(point, 1.0));
}
