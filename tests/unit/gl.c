#include "gl/draw.h"
#include "gl/features.h"
#include "gl/names.h"
#include "gl/shader_stores.h"
#include "gl/unpack.h"
#include "tests/unit/unit.h"

static int64_t triangles(GLenum mode, GLsizei count) {
    struct gl_draw draw = {.mode = mode, .count = count, .instancecount = 1, .drawcount = 1};
    return gl_draw_triangles(&draw);
}

TEST(each_primitive_gives_its_triangles) {
    assert_int_equal(triangles(GL_TRIANGLES, 11), 3);
    assert_int_equal(triangles(GL_TRIANGLE_FAN, 11), 9);
    assert_int_equal(triangles(GL_QUADS, 11), 4);
    assert_int_equal(triangles(GL_QUAD_STRIP, 11), 8);
    assert_int_equal(triangles(GL_TRIANGLES_ADJACENCY, 13), 2);
    assert_int_equal(triangles(GL_TRIANGLE_STRIP_ADJACENCY, 10), 3);
    assert_int_equal(triangles(GL_LINES, 11), 0);
    assert_int_equal(triangles(GL_TRIANGLE_STRIP, -5), 0);
    assert_int_equal(triangles(GL_PATCHES, 9), GL_TRIANGLES_UNKNOWN);
}

TEST(instances_do_not_overflow) {
    struct gl_draw draw = {
        .mode = GL_TRIANGLES, .count = 3000000, .instancecount = 1000000, .drawcount = 1};
    assert_true(gl_draw_triangles(&draw) == INT64_C(1000000000000));
}

TEST(the_index_range_skips_restarts) {
    const GLushort indices[] = {7, 0xffff, 3, 9};
    GLuint lowest;
    GLuint highest;
    assert_true(gl_index_range(indices, GL_UNSIGNED_SHORT, 4, 0xffff, &lowest, &highest));
    assert_int_equal(lowest, 3);
    assert_int_equal(highest, 9);
    assert_false(gl_index_range(indices + 1, GL_UNSIGNED_SHORT, 1, 0xffff, &lowest, &highest));
}

TEST(features_come_from_the_version_or_an_extension) {
    struct gl_features features;
    gl_features_parse(&features, "OpenGL ES 2.0 Mesa", "GL_OES_vertex_array_object");
    assert_true(features.is_es && features.has[GL_FEATURE_VERTEX_ARRAY]);
    assert_string_equal(features.suffix[GL_FEATURE_VERTEX_ARRAY], "OES");
    assert_false(features.has[GL_FEATURE_ES3]);
    gl_features_parse(&features, "4.6.0 NVIDIA 550", "");
    assert_true(!features.is_es && features.has[GL_FEATURE_TIMER]);
}

static enum gl_class class_of(const char *name) {
    enum gl_id id;
    assert_true(gl_command_find(name, &id));
    return gl_commands[id].kind;
}

TEST(aliases_take_the_class_of_their_core_command) {
    assert_int_equal(class_of("glDrawArraysInstancedANGLE"), GL_CLASS_DRAW);
    assert_int_equal(class_of("glBindVertexArrayOES"), GL_CLASS_STATE);
    assert_int_equal(class_of("glGetError"), GL_CLASS_GETTER);
}

TEST(an_upload_reads_no_padding_after_its_last_row) {
    struct gl_unpack_layout layout = {.alignment = 4};
    assert_int_equal(gl_unpack_bytes(&layout, 3, 3, 2, 0), 12 + 9);
    layout = (struct gl_unpack_layout){.alignment = 1, .row_length = 10, .skip_rows = 2};
    assert_int_equal(gl_unpack_bytes(&layout, 1, 3, 2, 0), 30 + 3);
}

TEST(a_source_only_reads_if_nothing_in_it_could_write) {
    assert_true(gl_source_only_reads("layout(std430) readonly buffer A { int a; }; // a buffer"));
    assert_true(gl_source_only_reads("uniform image2D framebuffer; /* buffer */"));
    assert_false(gl_source_only_reads("readonly buffer A { int a; }; buffer B { int b; };"));
    assert_false(gl_source_only_reads("/* readonly */ buffer A { int a; };"));
    assert_false(gl_source_only_reads("#define readonly\nreadonly buffer A { int a; };"));
    assert_false(gl_source_only_reads("#if 0\nreadonly\n#endif\nbuffer A { int a; };"));
    assert_false(gl_source_only_reads("void main() { imageStore(image, at, value); }"));
}
