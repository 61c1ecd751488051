/* Where the overlays' sockets are: one for each process, in a folder that is the user's alone. */
#pragma once

#include "base/array.h"
#include "base/error.h"

#include <sys/types.h>
#include <sys/un.h>

enum {
    CONTROL_MAX_LINE_BYTES = 8192
};

/* Makes the folder if need be. */
bool address_of(pid_t pid, struct sockaddr_un *address, struct error *error);

/* A socket that does not block, or -1 and errno. One that nothing listens on is removed. */
int address_connect(pid_t pid);

/* The overlays that listen, in order. It removes the sockets of those that are gone. */
typedef ARRAY(pid_t) pid_list;
void address_list(pid_list *pids);

struct program_name {
    char text[64];
};

/* Its executable's name, or "n/a". The name that a process gives itself may hold its arguments. */
struct program_name address_name_program(pid_t pid);

/* The process at the other end, or -1 if it is another user's. */
pid_t address_find_peer(int fd);
