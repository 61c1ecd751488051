in vec3 v_light;
in vec2 v_grid;

out vec4 o_color;

void main() {
    float stripe = smoothstep(0.22, 0.28, abs(fract(v_grid.x * 8.0) - 0.5));
    o_color = vec4(v_light * mix(vec3(0.1, 0.62, 0.66), vec3(1.0, 0.94, 0.84), stripe), 1.0);
}
