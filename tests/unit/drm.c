/* The DRM reader, on files written after the kernel's drm-usage-stats.rst and its drivers' pages.
 */
#include "profiler/device/drm.h"
#include "base/number.h"
#include "base/output.h"
#include "base/real_time.h"
#include "tests/unit/unit.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct system {
    struct drm_reader reader;
    int64_t now_ns;
    struct device_loads loads;
};

static void create_system(struct system *system) {
    *system = (struct system){.reader.root = unit_make_folder()};
}

static void put_file(const struct system *system, const char *folder, const char *name,
                     const char *text) {
    char path[PATH_MAX];
    text_format(path, sizeof path, "%s/%s/%s", system->reader.root, folder, name);
    for (char *slash = path; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        mkdir(path, S_IRWXU);
    }
    unlink(path);
    struct text contents = {0};
    text_append(&contents, "%s", text);
    assert_true(output_save(path, OUTPUT_SHADER, &contents, &(struct error){0}));
    text_finish(&contents);
}

static void put_descriptor(const struct system *system, const char *number, const char *target,
                           const char *fdinfo) {
    char path[PATH_MAX];
    put_file(system, "proc/self/fdinfo", number, fdinfo);
    put_file(system, "proc/self/fd", number, "");
    unlink(text_format(path, sizeof path, "%s/proc/self/fd/%s", system->reader.root, number));
    assert_int_equal(symlink(target, path), 0);
}

static void read_a_second_later(struct system *system) {
    system->loads = (struct device_loads){0};
    system->now_ns += NS_PER_SECOND;
    drm_read(&system->reader, system->now_ns, &system->loads);
}

static void read_fdinfo(struct system *system, const char *fdinfo) {
    put_descriptor(system, "5", "/dev/dri/renderD128", fdinfo);
    read_a_second_later(system);
}

#define HEAD(driver)                                                                               \
    "pos:\t0\nflags:\t0100002\nmnt_id:\t21\ndrm-driver:\t" driver "\ndrm-client-id:\t7\n"

TEST(each_driver_s_engines_are_read) {
    static const struct {
        const char *before;
        const char *after;
        const char *engine;
        double percent;
    } drivers[] = {
        {HEAD(
             "amdgpu") "drm-memory-vram:\t2068 KiB\ndrm-engine-gfx:\t100 ns\ndrm-engine-dec:\t0 ns\n",
         HEAD(
             "amdgpu") "drm-memory-vram:\t2068 KiB\ndrm-engine-gfx:\t250000100 ns\ndrm-engine-dec:\t0 ns\n",
         "gfx", 25},
        {HEAD("i915") "drm-engine-video:\t1 ns\ndrm-engine-capacity-video:\t2\n",
         HEAD("i915") "drm-engine-video:\t800000001 ns\ndrm-engine-capacity-video:\t2\n", "video",
         40},
        {HEAD("xe") "drm-cycles-rcs:\t1000\ndrm-total-cycles-rcs:\t50000\n",
         HEAD("xe") "drm-cycles-rcs:\t4000\ndrm-total-cycles-rcs:\t55000\n", "rcs", 60},
        {HEAD(
             "panfrost") "drm-engine-vertex-tiler:\t5 ns\ndrm-cycles-vertex-tiler:\t9\ndrm-maxfreq-vertex-tiler:\t799999987 Hz\n",
         HEAD(
             "panfrost") "drm-engine-vertex-tiler:\t100000005 ns\ndrm-cycles-vertex-tiler:\t99\ndrm-maxfreq-vertex-tiler:\t799999987 Hz\n",
         "vertex-tiler", 10},
    };
    for (size_t i = 0; i < COUNT_OF(drivers); i++) {
        struct system system;
        create_system(&system);
        read_fdinfo(&system, drivers[i].before);
        assert_false(number_known(system.loads.items[0].percent));
        read_fdinfo(&system, drivers[i].after);
        assert_int_equal(system.loads.count, 1);
        assert_string_equal(system.loads.items[0].name, drivers[i].engine);
        assert_near(system.loads.items[0].percent, drivers[i].percent);
        drm_finish(&system.reader);
    }
}

TEST(a_client_counts_once_and_a_counter_may_dip) {
    static const struct {
        const char *fdinfo;
        double percent;
    } readings[] = {
        {HEAD("msm") "drm-engine-gpu:\t1000000000 ns\n", 100},
        {HEAD("msm") "drm-engine-gpu:\t900000000 ns\n", 0},
        {HEAD("msm") "drm-engine-gpu:\t1300000000 ns\n", 30},
    };
    struct system system;
    create_system(&system);
    read_fdinfo(&system, HEAD("msm") "drm-engine-gpu:\t0 ns\n");
    for (size_t i = 0; i < COUNT_OF(readings); i++) {
        put_descriptor(&system, "6", "/dev/dri/renderD128", readings[i].fdinfo);
        read_fdinfo(&system, readings[i].fdinfo);
        assert_int_equal(system.loads.count, 1);
        assert_near(system.loads.items[0].percent, readings[i].percent);
    }
    drm_finish(&system.reader);
}

TEST(what_is_not_a_drm_engine_gives_no_load) {
    struct system system;
    create_system(&system);
    put_descriptor(&system, "6", "/home/save.txt", HEAD("msm") "drm-engine-gpu:\t5 ns\n");
    read_fdinfo(&system,
                HEAD("etnaviv") "drm-total-memory:\t4 MiB\ndrm-engine-odd:\tsoon\ndrm-engine-");
    assert_int_equal(system.loads.count, 0);
    drm_finish(&system.reader);
}

TEST(sysfs_gives_the_whole_gpu_or_says_that_counting_is_off) {
    static const char device[] = "sys/class/drm/renderD128/device";
    struct system system;
    create_system(&system);
    put_file(&system, device, "gpu_busy_percent", "37\n");
    put_file(&system, device, "profiling", "0\n");
    read_fdinfo(&system, HEAD("panthor") "drm-engine-panthor:\t5 ns\n");
    assert_int_equal(system.loads.count, 1);
    assert_near(system.loads.items[0].percent, 37);
    assert_non_null(system.loads.advice);
    drm_finish(&system.reader);
}

TEST(memory_is_summed_over_the_regions_of_one_kind_of_key) {
    static const struct {
        const char *fdinfo;
        double bytes;
    } drivers[] = {
        {HEAD("amdgpu") "drm-memory-vram:\t2 KiB\ndrm-memory-gtt:\t1 MiB\n", 2048 + (1 << 20)},
        {HEAD("xe") "drm-total-gtt:\t9 MiB\ndrm-resident-gtt:\t4 KiB\ndrm-resident-vram0:\t7\n",
         4103},
        {HEAD("v3d") "drm-total-cycles-rcs:\t99\ndrm-total-memory:\t3 KiB\n", 3072},
    };
    struct system system;
    create_system(&system);
    for (size_t i = 0; i < COUNT_OF(drivers); i++) {
        read_fdinfo(&system, drivers[i].fdinfo);
        assert_int_equal(system.loads.memory_source, LOAD_SOURCE_FDINFO);
        assert_near(system.loads.memory_bytes, drivers[i].bytes);
    }
    read_fdinfo(&system, HEAD("etnaviv"));
    assert_int_equal(system.loads.memory_source, LOAD_SOURCE_NONE);
    drm_finish(&system.reader);
}
