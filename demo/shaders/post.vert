layout(location = 0) in vec2 a_grid;

out vec2 v_uv;

void main() {
    v_uv = a_grid;
    gl_Position = vec4(2.0 * a_grid - 1.0, 0.0, 1.0);
}
