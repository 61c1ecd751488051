/* Calls the oldest and the newest version of the functions whose arguments have changed. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>

static void tick(union sigval value) {
    (void)value;
}

static void call_new_versions(void) {
    struct sigevent event = {.sigev_notify = SIGEV_THREAD, .sigev_notify_function = tick};
    timer_t timers[3];
    for (int i = 0; i < 3; i++) {
        struct itimerspec left = {.it_value = {60L * (i + 1)}};
        int made = timer_create(CLOCK_MONOTONIC, i == 2 ? &event : NULL, &timers[i]);
        int set = timer_settime(timers[i], 0, &left, NULL);
        int got = timer_gettime(timers[i], &left);
        printf("new %d %d %d %d\n", made, set, got, (int)(left.it_value.tv_sec + 30) / 60);
    }
    printf("deleted %d\n", timer_delete(timers[2]));
}

#ifdef __x86_64__
int old_create(clockid_t clock, struct sigevent *event, int *timer);
int old_settime(int timer, int flags, const struct itimerspec *wanted, struct itimerspec *old);
int old_gettime(int timer, struct itimerspec *left);
int old_init(void **condition, const pthread_condattr_t *attributes);
int old_signal(void **condition);
int old_timedwait(void **condition, pthread_mutex_t *mutex, const struct timespec *until);
__asm__(".symver old_create, timer_create@GLIBC_2.2.5");
__asm__(".symver old_settime, timer_settime@GLIBC_2.2.5");
__asm__(".symver old_gettime, timer_gettime@GLIBC_2.2.5");
__asm__(".symver old_init, pthread_cond_init@GLIBC_2.2.5");
__asm__(".symver old_signal, pthread_cond_signal@GLIBC_2.2.5");
__asm__(".symver old_timedwait, pthread_cond_timedwait@GLIBC_2.2.5");

/* The old timer is an int, and the old condition a pointer. What follows each must stay zero. */
static void call_old_versions(void) {
    int timer[2] = {0};
    struct itimerspec left = {.it_value = {60}};
    int made = old_create(CLOCK_MONOTONIC, NULL, timer);
    int set = old_settime(timer[0], 0, &left, NULL);
    int got = old_gettime(timer[0], &left);
    printf("old %d %d %d %d %d\n", made, set, got, left.it_value.tv_sec > 30, timer[1]);

    void *condition[6] = {0};
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    old_init(condition, NULL);
    pthread_mutex_lock(&mutex);
    int waited = old_timedwait(condition, &mutex, &(struct timespec){1});
    int signalled = old_signal(condition);
    printf("old %d %d %d\n", waited, signalled, !condition[1] && !condition[2] && !condition[4]);
}
#else
static void call_old_versions(void) {
}
#endif

int main(void) {
    call_new_versions();
    call_old_versions();
    return 0;
}
