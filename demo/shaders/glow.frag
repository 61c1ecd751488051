uniform mediump sampler2D u_image;

in vec2 v_uv;
in vec4 v_color;

out vec4 o_color;

void main() {
    o_color = v_color * texture(u_image, v_uv).r;
}
