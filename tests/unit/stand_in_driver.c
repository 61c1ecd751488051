#include "tests/unit/stand_in_driver.h"

const char *stand_in_vendor(void) {
    return "stand-in";
}

int stand_in_destroy(pthread_mutex_t *mutex) {
    return pthread_mutex_destroy(mutex);
}
