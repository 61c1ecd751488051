uniform mediump sampler2D u_image;

in vec2 v_uv;

out vec4 o_color;

// Antialiasing on the cheap: blurs along an edge, never across it.
vec3 smoothed() {
    vec2 texel = 1.0 / vec2(textureSize(u_image, 0));
    vec3 center = texture(u_image, v_uv).rgb;
    vec3 left = texture(u_image, v_uv - vec2(texel.x, 0.0)).rgb;
    vec3 right = texture(u_image, v_uv + vec2(texel.x, 0.0)).rgb;
    vec3 below = texture(u_image, v_uv - vec2(0.0, texel.y)).rgb;
    vec3 above = texture(u_image, v_uv + vec2(0.0, texel.y)).rgb;
    vec2 edge = abs(vec2(above.g - below.g, right.g - left.g));
    vec2 weight = 0.3 * edge / (edge.x + edge.y + 0.02);
    return center + weight.x * (left + right - 2.0 * center) +
           weight.y * (below + above - 2.0 * center);
}

void main() {
    vec3 color = smoothed();
    color = mix(color, color * color * (3.0 - 2.0 * color), 0.3);
    vec2 offset = v_uv - vec2(0.56, 0.52);
    o_color = vec4(color * (1.0 - dot(offset, offset) * vec3(0.42, 0.58, 0.46)), 1.0);
}
