#include "check/flow/routes.h"

#include <stdlib.h>

// Calls have copies of their own until those come to this many times the root's instructions, and some more.
enum { COPIES_FACTOR = 4, COPIES_ALLOWANCE = 1 << 14, DEEPEST_COPY = 32 };

typedef struct copy {
    uint32_t routine, caller, depth;
    uint32_t first_leg; // its blocks follow in order, and then a leg without a block that its returns lead to
} copy;

typedef struct router {
    wsh_graph *graph;
    size_t *budget, allowance, instruction_count;
    WSH_LIST(copy) copies;
    WSH_LIST(wsh_leg) legs;
    WSH_LIST(wsh_arc) arcs;
} router;

static bool add_copy(router *route, uint32_t index, uint32_t caller, uint32_t depth) {
    wsh_routine *routine = &route->graph->routines.items[index];
    routine->latest_copy = route->copies.count;
    route->instruction_count += routine->function.instruction_count;
    if (!WSH_PUSH(route->copies, {index, caller, depth, route->legs.count})) return false;
    for (uint32_t block = 0; block < routine->function.block_count; block++)
        if (!WSH_PUSH(route->legs, {index, block, false})) return false;
    return WSH_PUSH(route->legs, {index, WSH_NO_INDEX, false});
}

// The copy that a call must share, or WSH_NO_INDEX if it can have a new one.
static uint32_t shared_copy(const router *route, uint32_t caller, uint32_t callee) {
    const copy *copies = route->copies.items;
    const wsh_routine *routine = &route->graph->routines.items[callee];
    if (routine->latest_copy >= route->copies.count || copies[routine->latest_copy].routine != callee)
        return WSH_NO_INDEX;
    if (routine->function.instruction_count >= route->allowance || copies[caller].depth >= DEEPEST_COPY)
        return routine->latest_copy;
    for (uint32_t outer = caller; outer != WSH_NO_INDEX; outer = copies[outer].caller)
        if (copies[outer].routine == callee) return outer;
    return WSH_NO_INDEX;
}

// Links a leg to its callee. `after` becomes the leg from which the path goes on.
static bool link_call(router *route, uint32_t caller, uint32_t leg, uint32_t callee, uint32_t *after) {
    const wsh_routine *routine = &route->graph->routines.items[callee];
    const size_t cost = routine->function.instruction_count + 1;
    uint32_t chosen = shared_copy(route, caller, callee);
    if (chosen == WSH_NO_INDEX) {
        if (cost > *route->budget || route->instruction_count + cost > WSH_MAX_CHECKED_INSTRUCTIONS) {
            route->legs.items[leg].forgets = true;
            return true;
        }
        *route->budget -= cost;
        route->allowance -= WSH_MIN(cost, route->allowance);
        chosen = route->copies.count;
        if (!add_copy(route, callee, caller, route->copies.items[caller].depth + 1)) return false;
    }
    const uint32_t first_leg = route->copies.items[chosen].first_leg;
    *after = first_leg + routine->function.block_count;
    return WSH_PUSH(route->arcs, {leg, first_leg + routine->entry_block});
}

static bool link_copy(router *route, uint32_t index) {
    const copy own = route->copies.items[index];
    const wsh_function *function = &route->graph->routines.items[own.routine].function;
    const uint32_t returned = own.first_leg + function->block_count;
    for (uint32_t number = 0; number < function->block_count; number++) {
        const wsh_basic_block *block = &function->blocks[number];
        const uint32_t leg = own.first_leg + number;
        uint32_t after = leg;
        if (block->callee == WSH_UNKNOWN_CALLEE)
            route->legs.items[leg].forgets = true;
        else if (block->callee != WSH_NO_CALLEE && !link_call(route, index, leg, block->callee, &after))
            return false;
        for (unsigned i = 0; i < block->successor_count; i++)
            if (!WSH_PUSH(route->arcs, {after, own.first_leg + block->successors[i]})) return false;
        // A callee's jump that cannot be followed may well be its return.
        const bool returns = block->exit == WSH_EXIT_RETURN || block->exit == WSH_EXIT_UNKNOWN;
        if (block->exit == WSH_EXIT_UNKNOWN && !block->successor_count) route->legs.items[leg].forgets = true;
        if (returns && !block->successor_count && !WSH_PUSH(route->arcs, {after, returned})) return false;
    }
    return true;
}

// Renumbers the legs that the entry reaches, and drops the others.
static bool put_in_order(wsh_routes *routes, router *route) {
    wsh_digraph unordered;
    const uint32_t count = route->legs.count;
    const bool is_made = wsh_digraph_make(&unordered, count, route->arcs.items, route->arcs.count);
    uint32_t *order = is_made ? wsh_postorder(&unordered) : NULL, *rank = calloc(count, sizeof *rank);
    routes->legs = calloc(count, sizeof *routes->legs);
    bool succeeded = order && rank && routes->legs;
    if (succeeded) {
        uint32_t reached = 1;
        while (order[reached - 1] != 0) reached++;
        for (uint32_t i = 0; i < count; i++) rank[order[i]] = i < reached ? reached - 1 - i : WSH_NO_INDEX;
        // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): each of these has a rank below `reached`
        for (uint32_t i = 0; i < reached; i++) routes->legs[rank[order[i]]] = route->legs.items[order[i]];
        size_t kept = 0;
        for (size_t i = 0; i < route->arcs.count; i++) {
            const wsh_arc arc = {rank[route->arcs.items[i].from], rank[route->arcs.items[i].to]};
            if (arc.from != WSH_NO_INDEX) route->arcs.items[kept++] = arc;
        }
        succeeded = wsh_digraph_make(&routes->arcs, reached, route->arcs.items, kept);
    }
    wsh_digraph_free(&unordered);
    free(order);
    free(rank);
    return succeeded;
}

bool wsh_routes_make(wsh_routes *routes, wsh_graph *graph, uint32_t root, size_t *budget) {
    const wsh_routine *routine = &graph->routines.items[root];
    router route = {.graph = graph,
                    .allowance = COPIES_FACTOR * routine->function.instruction_count + COPIES_ALLOWANCE};
    route.budget = budget;
    *routes = (wsh_routes){0};
    bool succeeded = WSH_PUSH(route.legs, {root, WSH_NO_INDEX, false}) &&
                     add_copy(&route, root, WSH_NO_INDEX, 0) &&
                     WSH_PUSH(route.arcs, {0, 1 + routine->entry_block});
    for (uint32_t index = 0; succeeded && index < route.copies.count; index++)
        succeeded = link_copy(&route, index);
    succeeded = succeeded && put_in_order(routes, &route);
    routes->instruction_count = route.instruction_count;
    WSH_RELEASE(route.copies);
    WSH_RELEASE(route.legs);
    WSH_RELEASE(route.arcs);
    return succeeded;
}

void wsh_routes_free(wsh_routes *routes) {
    free(routes->legs);
    wsh_digraph_free(&routes->arcs);
}
