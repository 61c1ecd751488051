#include "inject/gl/kms/kms_library.h"

#include "base/array.h"

#define SLOT(name) {#name, &drm.name},

struct kms_library drm;

bool kms_library_load(struct error *error) {
    static const struct symbol_slot slots[] = {KMS_FUNCTIONS(SLOT)};
    return symbol_load_library("libdrm.so.2", slots, COUNT_OF(slots), error);
}
