/* Usage: forks_renderers APP. Runs two of APP at once, with output buffered and a handler set. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void say_goodbye(void) {
    puts("exit handler");
}

int main(int argc, char **argv) {
    atexit(say_goodbye);
    puts("buffered before the fork");
    for (int i = 0; i < 2; i++) {
        if (fork() == 0) {
            dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
            execv(argv[argc - 1], argv + argc - 1);
            _exit(1);
        }
    }
    for (int status; wait(&status) > 0;) {
        printf("a child ended with %d\n", status);
    }
    return 0;
}
