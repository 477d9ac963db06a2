#include "base/relay.h"

#include "base/parallel.h"

#include <pthread.h>
#include <time.h>

typedef struct race {
    const wsh_relay *relay;
    size_t slots;
    pthread_mutex_t lock; // for all below
    pthread_cond_t changed;
    uint64_t begun, taken;
    bool is_over;
    bool is_ready[WSH_MAX_THREADS * WSH_SLOTS_PER_THREAD];
} race;

// These three are called with the lock, and let go of it while the caller's function runs.

static void make_next(race *self, unsigned worker) {
    const uint64_t piece = self->begun++;
    pthread_mutex_unlock(&self->lock);
    const bool is_made = self->relay->make(self->relay->context, worker, piece, piece % self->slots);
    pthread_mutex_lock(&self->lock);
    self->is_ready[piece % self->slots] = is_made;
    self->is_over |= !is_made;
    pthread_cond_broadcast(&self->changed);
}

static void take_next(race *self) {
    const size_t slot = self->taken % self->slots;
    pthread_mutex_unlock(&self->lock);
    const bool goes_on = self->relay->take(self->relay->context, slot);
    pthread_mutex_lock(&self->lock);
    self->is_ready[slot] = false;
    self->is_over |= !goes_on || ++self->taken == self->relay->pieces;
    pthread_cond_broadcast(&self->changed);
}

static void wait_a_while(race *self) {
    enum { SECOND = 1000000000, PATIENCE = SECOND / 20 };
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += (until.tv_nsec + PATIENCE) / SECOND;
    until.tv_nsec = (until.tv_nsec + PATIENCE) % SECOND;
    if (pthread_cond_timedwait(&self->changed, &self->lock, &until) == 0) return;
    pthread_mutex_unlock(&self->lock);
    const bool goes_on = self->relay->wait(self->relay->context);
    pthread_mutex_lock(&self->lock);
    self->is_over |= !goes_on;
    pthread_cond_broadcast(&self->changed);
}

static void work(void *context, unsigned worker) {
    race *self = context;
    pthread_mutex_lock(&self->lock);
    while (!self->is_over) {
        if (worker == 0 && self->is_ready[self->taken % self->slots])
            take_next(self);
        else if (self->begun < self->relay->pieces && self->begun < self->taken + self->slots)
            make_next(self, worker);
        else if (worker == 0)
            wait_a_while(self);
        else
            pthread_cond_wait(&self->changed, &self->lock);
    }
    pthread_mutex_unlock(&self->lock);
}

void wsh_relay_run(const wsh_relay *relay) {
    race self = {.relay = relay,
                 .slots = (size_t)relay->threads * WSH_SLOTS_PER_THREAD,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .changed = PTHREAD_COND_INITIALIZER,
                 .is_over = !relay->pieces};
    wsh_parallel(relay->threads, work, &self);
    pthread_cond_destroy(&self.changed);
    pthread_mutex_destroy(&self.lock);
}
