/* The tests build it in many ways, and ask for the names at its label. */
volatile int sink;

static inline __attribute__((always_inline)) void bind_texture(void) {
    __asm__ volatile(".ifndef spot\nspot:\n.endif\nnop"); /* the spot */
}

static inline __attribute__((always_inline)) void use_material(void) {
    sink = 1;
    bind_texture();
    sink = 2;
}

__attribute__((used, noinline)) static void draw_fog(void) {
    use_material();
    sink = 3;
}

void exported(void);

void exported(void) {
    __asm__ volatile("exported_spot: nop");
}

__attribute__((used, noinline)) static void after_exported(void) {
    __asm__ volatile("later_spot: nop");
}
