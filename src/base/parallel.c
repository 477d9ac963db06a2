#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for sched_getaffinity
#include "base/parallel.h"

#include "base/bits.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

// A batch scheduler or taskset may grant fewer cores than the machine has.
static long usable_cores(void) {
#if defined(CPU_COUNT) && !defined(__EMSCRIPTEN__)
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
}

unsigned wsh_thread_count(unsigned wanted) {
    long count = wanted ? wanted : usable_cores();
    return WSH_MAX(1, WSH_MIN(count, WSH_MAX_THREADS));
}

typedef struct worker {
    pthread_t thread;
    void (*work)(void *context, unsigned worker);
    void *context;
    unsigned number;
} worker;

static void *start(void *argument) {
    worker *self = argument;
    self->work(self->context, self->number);
    return NULL;
}

void wsh_parallel(unsigned threads, void (*work)(void *context, unsigned worker), void *context) {
    worker workers[WSH_MAX_THREADS];
    unsigned started = 1;
    for (; started < WSH_MIN(threads, WSH_MAX_THREADS); started++) {
        workers[started] = (worker){.work = work, .context = context, .number = started};
        if (pthread_create(&workers[started].thread, NULL, start, &workers[started]) != 0) break;
    }
    work(context, 0);
    for (unsigned i = 1; i < started; i++) pthread_join(workers[i].thread, NULL);
}
