/* Uploads under pixel store state that stays set, through buffers, and from another thread. */
#include "tests/programs/replay/random/random.h"

enum {
    PART = 8,
    PART_BYTES = PART * PART * 4,
};

static GLuint pixel_buffer;
static GLuint loaded;

void random_reset_unpacking(void) {
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    if (random_has_es3) {
        glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
        glPixelStorei(GL_UNPACK_SKIP_PIXELS, 0);
        glPixelStorei(GL_UNPACK_SKIP_ROWS, 0);
    }
}

static void set_up(void) {
    loaded = paint_new_texture(PART, PART, 0);
    if (random_has_es3) {
        pixel_buffer = paint_new_buffer(GL_PIXEL_PACK_BUFFER, PART_BYTES, (char[PART_BYTES]){0});
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    }
}

static void upload_with_a_layout(void) {
    GLenum format = random_bind_texture();
    size_t pixel = format == GL_RGBA ? 4 : 2;
    size_t width = 1 + random_pick(PART);
    size_t alignment = 1U << random_pick(4);
    size_t skipped_pixels = random_has_es3 ? random_pick(4) : 0;
    size_t skipped_rows = random_has_es3 ? random_pick(4) : 0;
    size_t length = random_has_es3 ? width + skipped_pixels + random_pick(9) : width;
    size_t row = (length * pixel + alignment - 1) / alignment * alignment;
    size_t size = (skipped_rows + PART - 1) * row + (skipped_pixels + width) * pixel;
    glPixelStorei(GL_UNPACK_ALIGNMENT, (GLint)alignment);
    if (random_has_es3) {
        glPixelStorei(GL_UNPACK_ROW_LENGTH, (GLint)length);
        glPixelStorei(GL_UNPACK_SKIP_PIXELS, (GLint)skipped_pixels);
        glPixelStorei(GL_UNPACK_SKIP_ROWS, (GLint)skipped_rows);
    }
    glTexSubImage2D(GL_TEXTURE_2D, 0, 3, 5, (GLsizei)width, PART, format, GL_UNSIGNED_BYTE,
                    tools_before_guard_page(size, (int)random_pick(99)));
}

static void pack_from_target(void) {
    if (random_has_es3 && !random_target_is_window()) {
        glBindBuffer(GL_PIXEL_PACK_BUFFER, pixel_buffer);
        glReadPixels((GLint)random_pick(16), 9, PART, PART, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    }
}

static void unpack_to_texture(void) {
    if (random_has_es3) {
        GLenum format = random_bind_texture();
        random_reset_unpacking();
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, pixel_buffer);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 7, 1, PART, PART, format, GL_UNSIGNED_BYTE, NULL);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    }
}

static void draw_loaded(void) {
    glBindTexture(GL_TEXTURE_2D, loaded);
    random_draw();
}

static void load(void) {
    glBindTexture(GL_TEXTURE_2D, loaded);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, PART, PART, GL_RGBA, GL_UNSIGNED_BYTE,
                    tools_before_guard_page(PART_BYTES, (int)random_pick(99)));
}

/* Before the frame's first use of it, since another thread's calls are not replayed. */
static void begin_frame(int frame) {
    (void)frame;
    if (random_has_es3 && random_pick(2)) {
        tools_in_shared_context(load);
    }
}

static void call(void) {
    static void (*const calls[])(void) = {
        upload_with_a_layout, upload_with_a_layout, pack_from_target,
        unpack_to_texture,    draw_loaded,
    };
    calls[random_pick(COUNT_OF(calls))]();
}

const struct random_part random_uploads = {set_up, begin_frame, call};
