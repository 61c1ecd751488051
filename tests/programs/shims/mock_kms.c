/*
 * A KMS device below the real libdrm, GBM surfaces that are pbuffers, and native fences that count
 * draws. Planes 0 and 1 are the primary ones of two like screens, and 2 is an overlay. Any request
 * that could move a plane or send an event ends the program. The last picture that was not the
 * app's is in plane-N.ppm. TEST_KMS is atomic, legacy for a client that sees no properties, old for
 * a driver that has none, or picky for planes that take only the app's buffers.
 */
#include "tests/programs/shims/mock_kms.h"
#include "tests/programs/shims/shim.h"

#define EGL_EGLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <drm.h>
#include <drm_fourcc.h>
#include <err.h>
#include <errno.h>
#include <linux/sync_file.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

/* An object's number is its kind's plus its index. A buffer has one framebuffer. */
enum {
    PLANES = 3,
    CRTCS = 2,
    FB_PROPERTY = 5,
    PLANE = 10,
    CRTC = 20,
    CONNECTOR = 30,
    FRAMEBUFFER = 40,
    HANDLE = 60,
    DUMB = 8,
    FORMAT = DRM_FORMAT_XBGR8888,
};

struct gbm_bo {
    int dma_buf;
};

struct gbm_surface {
    int first_buffer;
    int locks;
};

static int device = -1;
static bool is_atomic_client[2]; /* by whether it is the app's descriptor */
static struct gbm_bo buffers[DUMB];
static uint32_t shown[PLANES];
static int open_handles;
static bool has_dumb_framebuffer;
static long draws;
static long finished_draws;

static bool is_variant(const char *name) {
    const char *variant = getenv("TEST_KMS");
    return variant && strcmp(variant, name) == 0;
}

struct gbm_surface *mock_create_surface(void) {
    static struct gbm_surface surfaces[DUMB / MOCK_BUFFERS];
    static int count;
    if (device < 0) {
        device = memfd_create("card", 0);
        is_atomic_client[true] = is_variant("atomic") || is_variant("picky");
    }
    surfaces[count].first_buffer = count * MOCK_BUFFERS;
    for (int i = 0; i < MOCK_BUFFERS; i++) {
        buffers[count * MOCK_BUFFERS + i].dma_buf = memfd_create("buffer", 0);
    }
    return &surfaces[count++];
}

struct gbm_bo *gbm_surface_lock_front_buffer(struct gbm_surface *surface) {
    return &buffers[surface->first_buffer + surface->locks++ % MOCK_BUFFERS];
}

void gbm_surface_release_buffer(struct gbm_surface *surface, struct gbm_bo *buffer) {
    printf("released %d after %d locks\n", (int)(buffer - buffers), surface->locks);
}

int gbm_bo_get_fd(struct gbm_bo *buffer) {
    return dup(buffer->dma_buf);
}

static int make_fence(long covered_draws) {
    int fence = memfd_create("fence", 0);
    return pwrite(fence, &covered_draws, sizeof covered_draws, 0) > 0 ? fence : -1;
}

static long read_fence(int fence) {
    long covered_draws = 0;
    return pread(fence, &covered_draws, sizeof covered_draws, 0) > 0 ? covered_draws : 0;
}

void mock_commit(int plane, struct gbm_bo *buffer, int fence) {
    shown[plane] = FRAMEBUFFER + (uint32_t)(buffer - buffers);
    if (fence >= 0) {
        bool is_ready = read_fence(fence) == draws || finished_draws == draws;
        printf("scanned out %s\n", is_ready ? "finished" : "unfinished");
    }
}

void mock_print_state(void) {
    printf("planes %u %u %u, handles %d, framebuffer %d, atomic %d\n", shown[0], shown[1], shown[2],
           open_handles, has_dumb_framebuffer, is_atomic_client[true]);
}

static bool is_device(int fd) {
    struct stat64 status;
    struct stat64 own;
    return device >= 0 && fstat64(fd, &status) == 0 && fstat64(device, &own) == 0 &&
           status.st_ino == own.st_ino && status.st_dev == own.st_dev;
}

int stat64(const char *path, struct stat64 *status) {
    static const char folder[] = "/proc/self/fd/";
    int result = REAL(stat64)(path, status);
    if (strncmp(path, folder, strlen(folder)) == 0 && is_device(atoi(path + strlen(folder)))) {
        status->st_mode = S_IFCHR;
        status->st_rdev = makedev(226, 0);
    }
    return result;
}

static int refuse(int error) {
    errno = error;
    return -1;
}

static void list(uint64_t address, uint32_t *count, uint32_t first, uint32_t total) {
    for (uint32_t i = 0; address && i < total && i < *count; i++) {
        ((uint32_t *)address)[i] = first + i; /* NOLINT(performance-no-int-to-ptr) */
    }
    *count = total;
}

static int show(int fd, uint32_t plane, uint32_t framebuffer) {
    if (fd != device || (is_variant("picky") && framebuffer == FRAMEBUFFER + DUMB)) {
        return refuse(EINVAL);
    }
    shown[plane] = framebuffer;
    return 0;
}

static void save_picture(int plane) {
    char name[32];
    snprintf(name, sizeof name, "plane-%d.ppm", plane);
    FILE *file = fopen(name, "w");
    fprintf(file, "P6 %d %d 255\n", MOCK_WIDTH, MOCK_HEIGHT);
    size_t size = (size_t)MOCK_WIDTH * MOCK_HEIGHT * 4;
    char *pixels = mmap(NULL, size, PROT_READ, MAP_SHARED, device, 0);
    for (size_t at = 0; at < size; at += 4) {
        fwrite(pixels + at, 3, 1, file);
    }
    munmap(pixels, size);
    fclose(file);
}

static int describe(int fd, unsigned request, void *data) {
    bool is_atomic = is_atomic_client[fd == device];
    switch (request) {
    case DRM_IOCTL_MODE_GETRESOURCES: {
        struct drm_mode_card_res *all = data;
        list(all->crtc_id_ptr, &all->count_crtcs, CRTC, CRTCS);
        list(all->connector_id_ptr, &all->count_connectors, CONNECTOR, CRTCS);
        return 0;
    }
    case DRM_IOCTL_MODE_GETCONNECTOR: {
        struct drm_mode_get_connector *connector = data;
        connector->encoder_id = connector->connector_id;
        connector->count_modes = 0;
        return 0;
    }
    case DRM_IOCTL_MODE_GETENCODER: {
        struct drm_mode_get_encoder *encoder = data;
        encoder->crtc_id = encoder->encoder_id - CONNECTOR + CRTC;
        return 0;
    }
    case DRM_IOCTL_MODE_GETCRTC: {
        struct drm_mode_crtc *crtc = data;
        crtc->fb_id = shown[crtc->crtc_id - CRTC];
        crtc->x = 3;
        crtc->mode_valid = true;
        crtc->mode = (struct drm_mode_modeinfo){.hdisplay = MOCK_WIDTH, .vdisplay = MOCK_HEIGHT};
        return 0;
    }
    case DRM_IOCTL_MODE_GETPLANERESOURCES: {
        struct drm_mode_get_plane_res *all = data;
        uint32_t hidden = is_atomic ? 0 : CRTCS;
        list(all->plane_id_ptr, &all->count_planes, PLANE + hidden, PLANES - hidden);
        return 0;
    }
    case DRM_IOCTL_MODE_GETPLANE: {
        struct drm_mode_get_plane *plane = data;
        plane->fb_id = shown[plane->plane_id - PLANE];
        return 0;
    }
    case DRM_IOCTL_MODE_OBJ_GETPROPERTIES: {
        struct drm_mode_obj_get_properties *all = data;
        list(all->prop_values_ptr, &(uint32_t){all->count_props}, shown[all->obj_id - PLANE],
             is_atomic);
        list(all->props_ptr, &all->count_props, FB_PROPERTY, is_atomic);
        return 0;
    }
    case DRM_IOCTL_MODE_GETPROPERTY:
        strcpy(((struct drm_mode_get_property *)data)->name, "FB_ID");
        return 0;
    case DRM_IOCTL_AUTH_MAGIC:
        return refuse(fd == device ? EINVAL : EACCES);
    default:
        errx(1, "an unexpected KMS request, %#x", request);
    }
}

static int handle_buffers(int fd, unsigned request, void *data) {
    switch (request) {
    case DRM_IOCTL_MODE_GETFB2: {
        struct drm_mode_fb_cmd2 *framebuffer = data;
        uint32_t handle = framebuffer->fb_id - FRAMEBUFFER + HANDLE;
        *framebuffer = (struct drm_mode_fb_cmd2){framebuffer->fb_id, MOCK_WIDTH, MOCK_HEIGHT,
                                                 FORMAT, .handles = {handle, handle}};
        open_handles++;
        return 0;
    }
    case DRM_IOCTL_PRIME_HANDLE_TO_FD: {
        struct drm_prime_handle *prime = data;
        prime->fd = dup(buffers[prime->handle - HANDLE].dma_buf);
        return 0;
    }
    case DRM_IOCTL_GEM_CLOSE:
    case DRM_IOCTL_MODE_DESTROY_DUMB:
        open_handles--;
        return 0;
    case DRM_IOCTL_MODE_CREATE_DUMB: {
        struct drm_mode_create_dumb *dumb = data;
        dumb->handle = HANDLE + DUMB;
        dumb->pitch = dumb->width * dumb->bpp / 8;
        dumb->size = (uint64_t)dumb->pitch * dumb->height;
        open_handles++;
        return ftruncate(device, (off_t)dumb->size);
    }
    case DRM_IOCTL_MODE_MAP_DUMB:
        return 0;
    case DRM_IOCTL_MODE_ADDFB2: {
        struct drm_mode_fb_cmd2 *added = data;
        added->fb_id = FRAMEBUFFER + DUMB;
        has_dumb_framebuffer = added->pixel_format == FORMAT && added->width == MOCK_WIDTH &&
                               added->height == MOCK_HEIGHT;
        return has_dumb_framebuffer ? 0 : refuse(EINVAL);
    }
    default:
        return describe(fd, request, data);
    }
}

static int handle_request(int fd, unsigned request, void *data) {
    switch (request) {
    case DRM_IOCTL_SET_CLIENT_CAP:
        is_atomic_client[fd == device] = !is_variant("old");
        return is_variant("old") ? refuse(EOPNOTSUPP) : 0;
    case DRM_IOCTL_MODE_OBJ_SETPROPERTY: {
        const struct drm_mode_obj_set_property *set = data;
        return set->prop_id == FB_PROPERTY ? show(fd, set->obj_id - PLANE, (uint32_t)set->value)
                                           : refuse(EINVAL);
    }
    case DRM_IOCTL_MODE_SETCRTC: {
        const struct drm_mode_crtc *crtc = data;
        if (!is_variant("old") || crtc->x != 3 || crtc->count_connectors != 1) {
            errx(1, "a plane's rectangles were reset");
        }
        return show(fd, crtc->crtc_id - CRTC, crtc->fb_id);
    }
    case DRM_IOCTL_MODE_DIRTYFB:
    case DRM_IOCTL_MODE_RMFB:
        has_dumb_framebuffer = request == DRM_IOCTL_MODE_DIRTYFB;
        for (int plane = 0; plane < PLANES; plane++) {
            if (shown[plane] == FRAMEBUFFER + DUMB && !has_dumb_framebuffer) {
                errx(1, "plane %d was switched off", plane);
            } else if (shown[plane] == FRAMEBUFFER + DUMB) {
                save_picture(plane);
            }
        }
        return 0;
    default:
        return handle_buffers(fd, request, data);
    }
}

int ioctl(int fd, unsigned long request, ...) {
    va_list arguments;
    va_start(arguments, request);
    void *data = va_arg(arguments, void *);
    va_end(arguments);
    if (request == SYNC_IOC_MERGE) {
        struct sync_merge_data *merge = data;
        long first = read_fence(fd);
        long second = read_fence(merge->fd2);
        merge->fence = make_fence(first > second ? first : second);
        return 0;
    }
    return is_device(fd) ? handle_request(fd, (unsigned)request, data)
                         : REAL(ioctl)(fd, request, data);
}

void glDrawArrays(GLenum mode, GLint first, GLsizei count) {
    draws++;
    REAL(glDrawArrays)(mode, first, count);
}

void glFinish(void) {
    finished_draws = draws;
    REAL(glFinish)();
}

EGLSyncKHR eglCreateSyncKHR(EGLDisplay display, EGLenum type, const EGLint *attributes) {
    (void)display;
    (void)type;
    (void)attributes;
    static long syncs[256];
    static size_t count;
    long *sync = &syncs[count++ % 256];
    *sync = draws;
    return sync;
}

EGLBoolean eglDestroySyncKHR(EGLDisplay display, EGLSyncKHR sync) {
    (void)display;
    *(long *)sync = -1;
    return EGL_TRUE;
}

EGLint eglDupNativeFenceFDANDROID(EGLDisplay display, EGLSyncKHR sync) {
    (void)display;
    return make_fence(*(long *)sync);
}

/* The native display is the EGL display itself. */
EGLDisplay eglGetPlatformDisplay(EGLenum platform, void *native, const EGLAttrib *attributes) {
    return platform == EGL_PLATFORM_GBM_KHR
               ? native
               : REAL(eglGetPlatformDisplay)(platform, native, attributes);
}

EGLSurface eglCreatePlatformWindowSurface(EGLDisplay display, EGLConfig config, void *native,
                                          const EGLAttrib *attributes) {
    (void)native;
    (void)attributes;
    const EGLint size[] = {EGL_WIDTH, MOCK_WIDTH, EGL_HEIGHT, MOCK_HEIGHT, EGL_NONE};
    return REAL(eglCreatePbufferSurface)(display, config, size);
}

EGLBoolean eglQuerySurface(EGLDisplay display, EGLSurface surface, EGLint name, EGLint *value) {
    EGLBoolean is_known = REAL(eglQuerySurface)(display, surface, name, value);
    if (name == EGL_SWAP_BEHAVIOR) {
        *value = EGL_BUFFER_DESTROYED;
    }
    return is_known;
}
