layout(location = 0) in vec2 a_grid;

out vec2 v_position;

void main() {
    v_position = (a_grid.yx - 0.5) * 1400.0;
    gl_Position = u_view_projection * vec4(v_position.x, 0.0, v_position.y, 1.0);
}
