#include "check/queues.h"

static void note(wsh_queues *queues, const wsh_request *request) {
    const wsh_site *site = request->site;
    queues->open |= wsh_queue_bit(request->queue) | wsh_queue_bit(request->parent);
    WSH_EACH_TOUCH (touch, site)
        if (touch->ports & request->ports) wsh_set_add(&queues->busy[request->business], touch->range);
}

void wsh_queues_sweep(wsh_queues *queues) {
    unsigned kept = 0;
    queues->open = 0;
    memset(queues->busy, 0, sizeof queues->busy);
    for (const wsh_request *request = queues->requests; request < queues->requests + queues->count;
         request++) {
        if (!wsh_is_pending(queues, request)) continue;
        note(queues, request);
        queues->requests[kept++] = *request;
    }
    queues->count = kept;
}

static bool is_same_instruction(const wsh_request *a, const wsh_request *b) {
    return a->site == b->site && a->queue == b->queue && a->parent == b->parent;
}

// A loop may fill a queue with one instruction, whose last request outlasts the others. Those of a vector
// load may differ in their lanes, and its counter keeps them few.
static void make_room(wsh_queues *queues) {
    enum { MOST_KEPT = WSH_MAX_REQUESTS * 7 / 8 };
    wsh_queues_sweep(queues);
    if (queues->count <= MOST_KEPT) return;
    wsh_request *end = queues->requests + queues->count, *kept = end;
    for (wsh_request *request = end; request-- > queues->requests;) {
        wsh_request *newer = kept;
        while (newer < end && !is_same_instruction(newer, request)) newer++;
        if (newer < end && !wsh_queue_has_lanes(request->queue)) continue;
        if (end - kept < MOST_KEPT)
            *--kept = *request;
        else
            queues->has_overflowed = true;
    }
    queues->count = end - kept;
    memmove(queues->requests, kept, queues->count * sizeof *kept);
}

void wsh_queues_add(wsh_queues *queues, wsh_request request) {
    if (queues->count == WSH_MAX_REQUESTS) make_room(queues);
    request.number = queues->issued[request.queue];
    request.parent_number = queues->issued[request.parent];
    queues->requests[queues->count++] = request;
    note(queues, &request);
}

// Whether a wait for the request would also cover one that may in truth have come after it.
static bool is_tied(const wsh_queues *queues, const wsh_request *request) {
    for (const wsh_request *other = queues->requests; other < queues->requests + queues->count; other++)
        if (other->is_uncertain && other->queue == request->queue && other->number == request->number)
            return true;
    return false;
}

void wsh_queues_settle(wsh_queues *queues, wsh_request *request) {
    if (is_tied(queues, request))
        request->number = wsh_finished(queues, request->queue);
    else
        wsh_queue_drain(queues, request->queue, wsh_request_age(queues, request));
}

// The same request in another numbering.
static wsh_request renumbered(wsh_request request, const wsh_queues *from,
                              const uint32_t issued[WSH_MAX_QUEUES]) {
    request.number += issued[request.queue] - from->issued[request.queue];
    request.parent_number += issued[request.parent] - from->issued[request.parent];
    return request;
}

void wsh_queues_renumber(wsh_queues *queues, const uint32_t issued[WSH_MAX_QUEUES]) {
    for (unsigned i = 0; i < queues->count; i++)
        queues->requests[i] = renumbered(queues->requests[i], queues, issued);
    memcpy(queues->issued, issued, sizeof queues->issued);
}

// Joining.

static bool keep_younger(uint32_t *number, uint32_t other, uint32_t issued) {
    if (issued - other >= issued - *number) return false;
    *number = other;
    return true;
}

// `agreed` notes the requests of `into` that the other path has as they are.
static bool absorb(wsh_queues *into, wsh_request request, bool agreed[WSH_MAX_REQUESTS]) {
    for (unsigned i = into->count; i-- > 0;) {
        wsh_request *known = &into->requests[i];
        if (!is_same_instruction(known, &request)) continue;
        agreed[i] |= !request.is_uncertain && known->number == request.number;
        bool is_younger = keep_younger(&known->number, request.number, into->issued[request.queue]);
        return keep_younger(&known->parent_number, request.parent_number, into->issued[request.parent]) ||
               is_younger;
    }
    if (into->count == WSH_MAX_REQUESTS) {
        into->has_overflowed = true;
        return false;
    }
    request.is_uncertain = true;
    into->requests[into->count++] = request;
    note(into, &request);
    return true;
}

// Requests are only added or made younger, and counts only rise, so a loop settles.
bool wsh_queues_join(wsh_queues *into, const wsh_queues *from) {
    bool had_overflowed = into->has_overflowed, changed = false;
    wsh_queues_sweep(into); // or a higher count would bring back requests that are over
    for (unsigned queue = 0; queue < WSH_MAX_QUEUES; queue++) {
        changed |= from->outstanding[queue] > into->outstanding[queue];
        into->outstanding[queue] = WSH_MAX(into->outstanding[queue], from->outstanding[queue]);
    }
    bool agreed[WSH_MAX_REQUESTS] = {0};
    for (const wsh_request *request = from->requests; request < from->requests + from->count; request++)
        if (wsh_is_pending(from, request))
            changed |= absorb(into, renumbered(*request, from, into->issued), agreed);
    for (unsigned i = 0; i < into->count; i++) {
        changed |= !agreed[i] && !into->requests[i].is_uncertain;
        into->requests[i].is_uncertain |= !agreed[i];
    }
    into->has_overflowed |= from->has_overflowed;
    return changed || into->has_overflowed != had_overflowed;
}

wsh_clash wsh_clash_with(const wsh_request *request, const wsh_site *site, uint32_t ports,
                         bool writes_whole) {
    WSH_EACH_TOUCH (busy, request->site) {
        if (!(busy->ports & request->ports)) continue;
        WSH_EACH_TOUCH (use, site) {
            wsh_clash clash = {wsh_overlap(busy->range, use->range), !(use->ports & WSH_PORT_OUT)};
            if (clash.registers.count && use->ports & ports &&
                (use->halves & busy->halves || (writes_whole && !clash.is_read)))
                return clash;
        }
    }
    return (wsh_clash){0};
}
