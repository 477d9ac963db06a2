// Ops by address, and the loops that run them.
#include "emu/code.h"

#include "base/containers.h"
#include "emu/chain.h"
#include "emu/observer.h"

#include <inttypes.h>
#include <stdlib.h>

// The ops of one address, one for each context that it has run under, the newest first.
typedef struct variant {
    wsh_op *op;
    struct variant *other;
    unsigned count; // this one and the others
} variant;

typedef struct variant_key {
    uint32_t offset;
    wsh_context context;
} variant_key;

// Room for every VGPR index of gfx9 in each float mode that real code uses. A runaway loop that writes MODE
// would else take all memory.
enum { MOST_VARIANTS = 1 << 12 };

struct wsh_code {
    const uint8_t *bytes;
    size_t size;
    uint64_t address;
    wsh_caveat_log *log; // may be null
    wsh_name_map older; // the ops that are not the newest of their address, by the bytes of their variant_key
    wsh_arena keys;
    variant *variants[]; // by dword
};

wsh_code *wsh_code_new(const uint8_t *bytes, size_t size, uint64_t address) {
    wsh_code *code = calloc(1, sizeof *code + (size / 4 + 1) * sizeof(variant *));
    if (code) *code = (wsh_code){.bytes = bytes, .size = size, .address = address};
    return code;
}

void wsh_code_free(wsh_code *code) {
    if (!code) return;
    free(code->older.entries);
    wsh_arena_free(&code->keys);
    for (size_t i = 0; i <= code->size / 4; i++) {
        for (variant *at = code->variants[i], *other; at; at = other) {
            other = at->other;
            free(at->op);
            free(at);
        }
    }
    free(code);
}

void wsh_code_log_caveats(wsh_code *code, wsh_caveat_log *log) { code->log = log; }

static wsh_word bytes_of(const variant_key *key) { return (wsh_word){(const char *)key, sizeof *key}; }

static bool file_as_older(wsh_code *code, size_t offset, wsh_op *op) {
    wsh_name_entry *entry =
        wsh_name_map_enter(&code->older, bytes_of(&(variant_key){offset, op->context}), &code->keys);
    if (entry) entry->value = op;
    return entry;
}

static wsh_op *prepare_variant(wsh_code *code, wsh_wave *wave, size_t offset) {
    wsh_inst inst;
    wsh_diag why;
    if (wsh_inst_decode(&inst, wave->target, code->bytes + offset, code->size - offset, &why) != WSH_OK) {
        wsh_diag_set(&wave->fault, WSH_FAULT, WSH_NO_SPAN, "this is not an instruction: %s", why.message);
        return NULL;
    }
    variant *newest = code->variants[offset / 4];
    variant *added = !newest || file_as_older(code, offset, newest->op) ? malloc(sizeof *added) : NULL;
    wsh_op *op = added ? wsh_op_new(wave, &inst, wave->pc) : NULL;
    if (!op) {
        free(added);
        (void)wsh_no_memory(&wave->fault);
        return NULL;
    }
    if (code->log) wsh_log_caveats(op, code->log);
    *added = (variant){op, newest, newest ? newest->count + 1 : 1};
    code->variants[offset / 4] = added;
    return op;
}

wsh_op *wsh_code_fetch(wsh_code *code, wsh_wave *wave) {
    uint64_t offset = wave->pc - code->address;
    if (offset >= code->size || offset % 4) {
        wsh_diag_set(&wave->fault, WSH_FAULT, WSH_NO_SPAN,
                     "the program counter is 0x%" PRIx64 ", which is %s", wave->pc,
                     offset % 4 ? "not a multiple of 4" : "outside the code");
        return NULL;
    }
    const variant *newest = code->variants[offset / 4];
    if (newest && wsh_same_context(&newest->op->context, &wave->context)) return newest->op;
    wsh_op *older = wsh_name_map_get(&code->older, bytes_of(&(variant_key){offset, wave->context}));
    if (older) return older;
    if (!newest || newest->count < MOST_VARIANTS) return prepare_variant(code, wave, offset);
    wsh_diag_set(&wave->fault, WSH_LIMIT, WSH_NO_SPAN,
                 "it has run under %d values of MODE, which is the limit", MOST_VARIANTS);
    return NULL;
}

void wsh_code_locate(const wsh_code *code, const wsh_wave *wave, const char *place, wsh_diag *diag) {
    if (!diag) return;
    char message[sizeof diag->message], instruction[WSH_MAX_INST_TEXT];
    wsh_text text = wsh_text_in(message, sizeof message);
    if (place)
        wsh_text_add(&text, place);
    else
        wsh_text_printf(&text, "at 0x%" PRIx64, wave->pc);
    wsh_inst inst;
    uint64_t offset = wave->pc - code->address;
    if (offset < code->size &&
        wsh_inst_decode(&inst, wave->target, code->bytes + offset, code->size - offset, NULL) == WSH_OK) {
        wsh_inst_text(&inst, instruction);
        wsh_text_printf(&text, ", %.80s", instruction);
    }
    wsh_text_printf(&text, ": %s", diag->message);
    memcpy(diag->message, message, text.length + 1);
}

// Accounts for an op that has returned `flow`.
static void retire(wsh_wave *wave, const wsh_op *op, wsh_flow flow) {
    if (flow != WSH_FLOW_JUMP) wave->pc = flow == WSH_FLOW_NEXT ? wsh_op_end(op) : op->address;
    if (flow != WSH_FLOW_WAIT && flow != WSH_FLOW_FAULT) wave->steps++;
}

WSH_INLINE wsh_flow execute(wsh_wave *wave, const wsh_op *op) {
    wave->pause_asked = true;
    for (wsh_observer *observer = wave->observers; observer; observer = observer->next)
        if (observer->before && !observer->before(observer, wave, op)) return WSH_FLOW_PAUSE;
    wsh_flow flow = op->run(wave, op);
    retire(wave, op, flow);
    bool go_on = true;
    for (wsh_observer *observer = wave->observers; observer; observer = observer->next)
        if (observer->after) go_on &= observer->after(observer, wave, op, flow);
    wave->pause_asked = !go_on;
    return go_on || flow > WSH_FLOW_JUMP ? flow : WSH_FLOW_PAUSE;
}

wsh_flow wsh_op_execute(wsh_wave *wave, const wsh_op *op) { return execute(wave, op); }

static wsh_flow run_linked(wsh_wave *wave, wsh_op **op, uint64_t steps) {
    wsh_observer *observer = wave->observers;
    wsh_flow flow = observer ? observer->run(observer, wave, op, steps)
                             : WSH_FOR_ENGINE(wave->engine, wsh_run_chain)(wave, op, steps);
    retire(wave, *op, flow);
    return flow;
}

// The same with observers, which may move the wave or change its context at any step.
static wsh_flow run_observed(wsh_wave *wave, wsh_op **op, uint64_t steps) {
    for (;;) {
        wsh_flow flow = execute(wave, *op);
        wsh_op *next = wsh_linked_op(wave, *op, flow);
        if (!--steps || !next || !wsh_op_suits(next, wave)) return flow;
        *op = next;
    }
}

// A run of linked ops counts its steps at its end, so an op that reads the count must start one.
static void link_ops(wsh_op *first, wsh_flow flow, wsh_op *second) {
    if (second->implicit & WSH_READS_STEPS) return;
    if (flow == WSH_FLOW_JUMP)
        first->jumped_to = second;
    else if (second->address == wsh_op_end(first) && wsh_same_context(&first->context, &second->context))
        first->next = second;
}

wsh_flow wsh_code_run(wsh_code *code, wsh_wave *wave, uint64_t steps) {
    const uint64_t first_step = wave->steps;
    wsh_op *last = NULL;
    wsh_flow flow = WSH_FLOW_NEXT;
    wave->pause_asked = false;
    while (wave->pc != code->address + code->size) {
        uint64_t left = steps - (wave->steps - first_step);
        if (!left) return WSH_FLOW_PAUSE;
        wsh_op *op = wsh_code_fetch(code, wave);
        if (!op) return WSH_FLOW_FAULT;
        if (last) link_ops(last, flow, op);
        flow = wave->observers && !wave->observers->run ? run_observed(wave, &op, left)
                                                        : run_linked(wave, &op, left);
        if (flow == WSH_FLOW_PAUSE && wave->pc == code->address + code->size) break;
        if (flow > WSH_FLOW_JUMP) return flow;
        last = op;
    }
    return WSH_FLOW_END;
}
