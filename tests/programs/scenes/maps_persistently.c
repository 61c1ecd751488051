/*
 * Vertices that move through a persistent coherent map, with no read bit. Draws 1 and 2 use a ring.
 * Draws 3 and 4 use one range, which is written again in between. Draw 5's buffer lasts one frame.
 */
#include "tests/programs/support/scene.h"

#include <string.h>

enum {
    RING_SLOTS = 6
};

typedef GLfloat quad[4][2];

struct mapped {
    GLuint buffer;
    quad *slots;
};

static struct mapped ring;
static struct mapped reused;

static struct mapped map_anew(void) {
    const GLbitfield access =
        GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT_EXT | GL_MAP_COHERENT_BIT_EXT;
    struct mapped mapped;
    glGenBuffers(1, &mapped.buffer);
    glBindBuffer(GL_ARRAY_BUFFER, mapped.buffer);
    SCENE_EXTENSION(glBufferStorageEXT)(GL_ARRAY_BUFFER, RING_SLOTS * sizeof(quad), NULL, access);
    mapped.slots = glMapBufferRange(GL_ARRAY_BUFFER, 0, RING_SLOTS * sizeof(quad), access);
    return mapped;
}

static void set_up(void) {
    ring = map_anew();
    reused = map_anew();
}

static void draw_stripe(struct mapped mapped, int slot, int stripe, int frame) {
    static const unsigned colors[] = {0xff0000, 0x00ff00, 0x0000ff, 0xffff00};
    GLfloat left = (GLfloat)stripe / 4;
    GLfloat top = (GLfloat)(frame % 16) / 32;
    quad corners = {{left, top}, {left + 0.25F, top}, {left, 1}, {left + 0.25F, 1}};
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    while (glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, 0) == GL_TIMEOUT_EXPIRED) {
    }
    glDeleteSync(fence);
    memcpy(mapped.slots[slot], corners, sizeof corners);
    glBindBuffer(GL_ARRAY_BUFFER, mapped.buffer);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    paint_use_flat(WHOLE_AREA, colors[stripe]);
    glDrawArrays(GL_TRIANGLE_STRIP, slot * 4, 4);
}

static void draw(int frame) {
    paint_clear(0);
    draw_stripe(ring, frame * 2 % RING_SLOTS, 0, frame);
    draw_stripe(ring, (frame * 2 + 1) % RING_SLOTS, 1, frame);
    draw_stripe(reused, 0, 2, frame);
    draw_stripe(reused, 0, 3, frame);

    struct mapped passing = map_anew();
    draw_stripe(passing, 1, frame % 4, 0);
    glDeleteBuffers(1, &passing.buffer);
    GLuint left_mapped = paint_new_buffer(GL_ARRAY_BUFFER, sizeof(quad), NULL);
    glMapBufferRange(GL_ARRAY_BUFFER, 0, sizeof(quad), GL_MAP_WRITE_BIT);
    glDeleteBuffers(1, &left_mapped);
}

const struct scene scene = {set_up, draw};
