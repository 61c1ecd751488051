/*
 * Uploads that the pixel store state shapes. Each ends at a page that cannot be read, and each size
 * here is worked out from the specification.
 */
#include "tests/programs/replay/tools.h"

enum {
    SIDE = 8,
    DXT1 = GL_COMPRESSED_RGB_S3TC_DXT1_EXT,
    BLOCK_BYTES = 8,
};

static const struct tools_case *chosen;
static GLuint texture;
static GLuint layer_shower;

static void store(GLint alignment, GLint row_length, GLint skip_pixels, GLint skip_rows) {
    glPixelStorei(GL_UNPACK_ALIGNMENT, alignment);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, row_length);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, skip_pixels);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, skip_rows);
}

static void store_images(GLint image_height, GLint skip_images) {
    glPixelStorei(GL_UNPACK_IMAGE_HEIGHT, image_height);
    glPixelStorei(GL_UNPACK_SKIP_IMAGES, skip_images);
}

static void store_block(GLint width, GLint height, GLint depth) {
    glPixelStorei(GL_UNPACK_COMPRESSED_BLOCK_WIDTH, width);
    glPixelStorei(GL_UNPACK_COMPRESSED_BLOCK_HEIGHT, height);
    glPixelStorei(GL_UNPACK_COMPRESSED_BLOCK_DEPTH, depth);
    glPixelStorei(GL_UNPACK_COMPRESSED_BLOCK_SIZE, BLOCK_BYTES);
}

static void show(int place) {
    paint_texture((struct area){(GLfloat)place / 4, 0, 0.25F, 1}, texture);
}

static void make_plain(void) {
    texture = paint_new_texture(SIDE, SIDE, 0);
}

static void upload_rows(int frame) {
    store(8, 11, 2, 3);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 7, 5, 0, GL_RGB, GL_UNSIGNED_BYTE,
                 tools_before_guard_page(7 * 40 + 9 * 3, frame));
    show(0);
    store(4, 0, 0, 0);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 3, 3, 0, GL_RGB, GL_UNSIGNED_SHORT_5_6_5,
                 tools_before_guard_page(2 * 8 + 3 * 2, frame));
    show(1);
}

static void upload_odd_formats(int frame) {
    store(2, 9, 1, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 5, 5, GL_RGB, GL_UNSIGNED_BYTE_2_3_3_REV,
                    tools_before_guard_page(5 * 10 + 6, frame));
    show(0);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 5, 5, GL_ABGR_EXT, GL_UNSIGNED_SHORT,
                    tools_before_guard_page(5 * 72 + 6 * 8, frame));
    show(1);
}

static void make_volume(void) {
    texture = tools_new_texture(GL_TEXTURE_3D);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA8, 4, 4, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    layer_shower = paint_program(
        "#version 120\nattribute vec2 corner; varying vec2 place;\n"
        "void main() { gl_Position = vec4(corner * 2.0 - 1.0, 0, 1); place = corner; }",
        "#version 120\nuniform sampler3D texels; varying vec2 place;\n"
        "void main() { gl_FragColor = texture3D(texels, vec3(place, 0.75)); }");
}

static void upload_volume(int frame) {
    store(4, 6, 1, 2);
    store_images(9, 3);
    glTexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, 0, 4, 4, 2, GL_RGBA, GL_UNSIGNED_BYTE,
                    tools_before_guard_page((4 * 9 + 5) * 24 + 5 * 4, frame));
    paint_quad(layer_shower, WHOLE_AREA);
}

static void make_compressed(void) {
    texture = tools_new_texture(GL_TEXTURE_2D);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, DXT1, SIDE, SIDE, 0, 4 * BLOCK_BYTES,
                           tools_before_guard_page((size_t)4 * BLOCK_BYTES, 0));
}

static void upload_blocks(int frame) {
    const size_t size = (size_t)(41 * 16 + 5) * BLOCK_BYTES;
    store_block(4, 4, 0);
    store(4, 64, 12, 160);
    glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SIDE, SIDE, DXT1, 4 * BLOCK_BYTES,
                              tools_before_guard_page(size, frame));
    show(0);
    glCompressedTextureSubImage2D(texture, 0, 0, 0, SIDE, SIDE, DXT1, 4 * BLOCK_BYTES,
                                  tools_before_guard_page(size, frame + 1));
    show(1);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, DXT1, SIDE, SIDE, 0, 4 * BLOCK_BYTES,
                           tools_before_guard_page(size, frame + 2));
    show(2);
    /* With no block height, no rows are skipped. */
    store_block(4, 0, 0);
    glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SIDE, SIDE, DXT1, 4 * BLOCK_BYTES,
                              tools_before_guard_page((size_t)(16 + 5) * BLOCK_BYTES, frame));
    show(3);
}

static void make_compressed_layers(void) {
    texture = tools_new_texture(GL_TEXTURE_2D_ARRAY);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, DXT1, SIDE, SIDE, 2);
    layer_shower = tools_fragment_program(
        TOOLS_GLSL
        "uniform highp sampler2DArray texels; in vec2 place; out vec4 color;\n"
        "void main() { color = texture(texels, vec3(place, 1)); }");
}

static void upload_block_layers(int frame) {
    store_block(4, 4, 1);
    store(4, 16, 4, 4);
    store_images(20, 3);
    glCompressedTexSubImage3D(
        GL_TEXTURE_2D_ARRAY, 0, 0, 0, 0, SIDE, SIDE, 2, DXT1, 8 * BLOCK_BYTES,
        tools_before_guard_page((size_t)((4 * 5 + 2) * 4 + 3) * BLOCK_BYTES, frame));
    paint_quad(layer_shower, WHOLE_AREA);
}

static void draw_bits(int frame) {
    glUseProgram(0);
    glPixelStorei(GL_UNPACK_LSB_FIRST, frame % 2);
    store(4, 70, 13, 2);
    glWindowPos2i(2, 2);
    glBitmap(21, 9, 0, 0, 24, 0, tools_before_guard_page(10 * 12 + 5, frame));
    glWindowPos2i(2, 14);
    glDrawPixels(5, 5, GL_BGR, GL_UNSIGNED_BYTE, tools_before_guard_page(6 * 212 + 18 * 3, frame));
    store(4, 70, 16, 2);
    glPolygonStipple(tools_before_guard_page(33 * 12 + 6, frame));
    glEnable(GL_POLYGON_STIPPLE);
    paint_fill((struct area){0, 0, 1, 0.4F}, 0x00ff00);
    glDisable(GL_POLYGON_STIPPLE);
}

static void set_up(void) {
    static const struct tools_case cases[] = {
        {"rows", make_plain, upload_rows},
        {"odd formats", make_plain, upload_odd_formats},
        {"volume", make_volume, upload_volume},
        {"blocks", make_compressed, upload_blocks},
        {"block layers", make_compressed_layers, upload_block_layers},
        {"bits", NULL, draw_bits},
    };
    chosen = tools_start_case(cases, COUNT_OF(cases));
}

static void draw(int frame) {
    paint_clear(0);
    chosen->draw(frame);
}

const struct scene scene = {set_up, draw};
