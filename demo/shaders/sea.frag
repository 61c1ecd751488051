// The fragment bottleneck: every pixel sums many waves, most of them too small to see.
#ifdef FIXED
const int WAVE_COUNT = 8;
#else
const int WAVE_COUNT = 32;
#endif

in vec2 v_position;

out vec4 o_color;

vec2 wave_slope(float range) {
    const mat2 turn = mat2(-0.737, 0.675, -0.675, -0.737);
    vec2 direction = vec2(0.8, 0.6);
    vec2 slope = vec2(0.0);
    float frequency = 0.8;
    float steepness = 0.024;
    for (int i = 0; i < WAVE_COUNT; i++) {
        // Earlier waves bend later ones, which hides the repetition.
        float phase = dot(direction, v_position + 14.0 * slope) * frequency;
        slope += direction * steepness * cos(phase + u_time * (0.8 + 0.2 * float(i)));
        direction = turn * direction;
        frequency *= 1.22;
        steepness *= i < 6 ? 1.0 : 0.7;
    }
    // Distant waves would only flicker.
    return slope * min(1.0, 42.0 / range);
}

// The same curve as shore_radius in terrain.c, by the multiple-angle formulas.
float shore_distance() {
    float radius = max(length(v_position), 0.001);
    vec2 unit = v_position / radius;
    vec2 square = unit * unit;
    float sin3 = unit.x * (3.0 - 4.0 * square.x);
    float cos3 = unit.y * (4.0 * square.y - 3.0);
    float sin5 = unit.x * (5.0 + square.x * (16.0 * square.x - 20.0));
    return radius - (13.0 + 1.1 * (sin3 * cos(3.4) + cos3 * sin(3.4)) + 0.6 * sin5);
}

void main() {
    vec3 ray = vec3(v_position.x, 0.0, v_position.y) - u_eye.xyz;
    float range = length(ray);
    ray /= range;
    vec2 slope = wave_slope(range);
    vec3 normal = normalize(vec3(-slope.x, 1.0, -slope.y));
    vec3 mirrored = reflect(ray, normal);
    float grazing = 1.0 - max(dot(normal, -ray), 0.0);
    float fresnel = grazing * grazing * grazing * grazing;

    float shore = shore_distance();
    float shallows = ramp(6.0, -1.0, shore);
    vec3 water = mix(vec3(0.09, 0.29, 0.47), vec3(0.2, 0.72, 0.7), shallows * shallows);
    vec3 color = mix(water, sky_color(mirrored), fresnel * (1.0 - 0.8 * shallows));

    float moonward = dot(mirrored - ray * vec3(0.5, 0.0, 0.5) - 0.5 * u_moon.xyz, u_right.xyz);
    float glitter = ramp(0.035, 0.0, abs(moonward)) * ramp(0.1, 0.0, abs(mirrored.y - u_moon.y));
    color += vec3(0.5, 0.44, 0.26) * glitter;

    float lap = shore + 3.0 * slope.x;
    float ripple = ramp(0.16, 0.0, abs(fract(0.9 * lap + u_time / TAU) - 0.5));
    float surf = max(ramp(0.35, 0.15, lap), 0.7 * ripple * ramp(1.9, 0.2, lap));
    color = mix(color, vec3(1.0, 0.93, 0.9), 0.8 * surf);

    o_color = vec4(mix(color, horizon_color(ray), ramp(20.0, 600.0, range)), 1.0);
}
