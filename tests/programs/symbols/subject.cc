// gcc gives no linkage name to any function here but Scene::draw.
namespace game {
namespace {
template <typename T> struct Mesh {
    __attribute__((always_inline)) void bind(T) {
        __asm__ volatile("spot: nop");
    }
};
}

static inline __attribute__((always_inline)) void submit(int count) {
    auto each = [](int number) __attribute__((always_inline)) { Mesh<int>().bind(number); };
    each(count);
}

struct Scene {
    void draw(int count, const char *name);
};

void Scene::draw(int count, const char *) {
    submit(count);
}

__attribute__((used, noinline)) static void local(float) {
    __asm__ volatile("local_spot: nop");
}
}
