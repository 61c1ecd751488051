/* Every peer of a Unix socket seems to be another user, which a test cannot become. */
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

int getsockopt(int fd, int level, int name, void *value, socklen_t *size) {
    int result = (int)syscall(SYS_getsockopt, fd, level, name, value, size);
    if (result == 0 && level == SOL_SOCKET && name == SO_PEERCRED) {
        ((struct ucred *)value)->uid++;
    }
    return result;
}
