// The layouts are those that ROCm's device libraries expect: hostcall_impl.cl, services.cl and
// amd_hsa_signal.h.
#include "runtime/printf/hostcall.h"

#include "runtime/printf/format.h"

#include <stdlib.h>

enum { SERVICE_PRINTF = 2, SERVICE_MALLOC = 3, SLOT_WORDS = 8 };

// A pointer to a packet is its index, with a tag above `index_mask`. Null ends a stack.
typedef struct packet_stacks {
    uint64_t headers, payloads, doorbell, free, ready, index_mask;
} packet_stacks;

typedef struct packet_header {
    uint64_t next, lanes;
    uint32_t service, is_waiting;
} packet_header;

typedef uint64_t packet_payload[WSH_MAX_LANES][SLOT_WORDS];

// A kernel interrupts the host only if the signal has a mailbox.
typedef struct doorbell {
    uint64_t kind, value, mailbox_address, rest[5], mailbox;
} doorbell;

// A lane's message comes a piece at a time, each after a word that describes it.
enum { BEGINS = 1, ENDS = 2, LENGTH_LOW = 5, LENGTH_WIDTH = 3, ID_LOW = 8 };

// The id of an unfinished message is its last piece's number. They count from 1.
typedef struct piece {
    uint32_t previous, length;
    uint64_t words[SLOT_WORDS - 1];
} piece;

enum { MOST_PIECES = 1 << 16 };

typedef struct host_state {
    uint32_t pieces_made, free_piece; // free ones are linked by `previous`
    uint32_t log_size, has_lost_text;
} host_state;

// The log has one of these before each text.
typedef struct log_entry {
    uint32_t length;
    uint16_t is_error, lane;
} log_entry;

typedef struct host_part {
    host_state state;
    piece pieces[MOST_PIECES];
    char log[WSH_MAX_PRINTED];
} host_part;

typedef struct shared_part {
    packet_stacks stacks;
    doorbell signal;
    packet_header headers[]; // and then the payloads
} shared_part;

static host_part *host_of(const wsh_hostcalls *calls) { return (host_part *)calls->buffer->bytes; }
static shared_part *shared_of(const wsh_hostcalls *calls) { return (shared_part *)(host_of(calls) + 1); }

static packet_payload *payloads_of(const wsh_hostcalls *calls) {
    return (packet_payload *)(shared_of(calls)->headers + calls->packet_count);
}

static uint64_t address_of(const wsh_hostcalls *calls, const void *bytes) {
    return calls->buffer->address + ((const uint8_t *)bytes - calls->buffer->bytes);
}

uint64_t wsh_hostcalls_address(const wsh_hostcalls *calls) {
    return calls->buffer ? address_of(calls, shared_of(calls)) : 0;
}

// Answering an interrupt.

typedef struct answer {
    const wsh_hostcalls *calls;
    wsh_wave *wave;
    const wsh_op *op;
    host_state state;
    wsh_chars message, text;
} answer;

// Observers hear of it as a store by the instruction that interrupted.
static void store(const answer *at, void *to, const void *from, size_t size) {
    const uint64_t addresses[WSH_MAX_LANES] = {address_of(at->calls, to)};
    wsh_observe_access(at->wave, at->op,
                       &(wsh_access){WSH_STORE, WSH_SPACE_GLOBAL, .scalar = true, .size = size, .lanes = 1,
                                     .addresses = addresses, .start = addresses[0],
                                     .end = addresses[0] + size});
    memcpy(to, from, size);
}

// Null for a number that no piece has.
static piece *piece_numbered(const answer *at, uint64_t number) {
    return number - 1 < MOST_PIECES ? &host_of(at->calls)->pieces[number - 1] : NULL;
}

static void log_text(answer *at, bool is_error, unsigned lane) {
    const log_entry entry = {at->text.count, is_error, lane};
    at->state.has_lost_text |= (uint64_t)at->state.log_size + sizeof entry + entry.length > WSH_MAX_PRINTED;
    if (at->state.has_lost_text || !entry.length) return;
    char *end = host_of(at->calls)->log + at->state.log_size;
    store(at, end, &entry, sizeof entry);
    store(at, end + sizeof entry, at->text.items, entry.length);
    at->state.log_size += sizeof entry + entry.length;
}

static size_t size_of(const piece *part) { return sizeof *part->words * (part->length % SLOT_WORDS); }

// Joins the pieces up to `last`, and frees them.
static bool join_pieces(answer *at, const piece *last) {
    size_t size = 0, count = 0;
    for (const piece *part = last; part && count <= MOST_PIECES; part = piece_numbered(at, part->previous)) {
        size += size_of(part);
        count++;
    }
    at->message.count = 0;
    if (!WSH_RESERVE(at->message, size)) return false;
    at->message.count = size;
    for (piece part = *last; size_of(&part) <= size;) {
        size -= size_of(&part);
        memcpy(at->message.items + size, part.words, size_of(&part));
        const uint32_t number = part.previous;
        piece *earlier = piece_numbered(at, number);
        if (!earlier || !--count) break;
        part = *earlier;
        store(at, &earlier->previous, &at->state.free_piece, sizeof earlier->previous);
        at->state.free_piece = number;
    }
    return true;
}

// A message is a word that picks the stream, the format, and the arguments. Returns what printf does.
static int64_t print_message(answer *at, const piece *last, unsigned lane) {
    uint64_t stream;
    if (!join_pieces(at, last) || at->message.count < sizeof stream) return -1;
    memcpy(&stream, at->message.items, sizeof stream);
    wsh_word rest = {at->message.items + sizeof stream, at->message.count - sizeof stream};
    const wsh_word format = wsh_take_padded_string(&rest);
    at->text.count = 0;
    if (!wsh_format_printf(&at->text, format, (wsh_printf_arguments){.bytes = rest})) return -1;
    log_text(at, stream & 1, lane);
    return (int64_t)at->text.count;
}

// Returns the word that describes the message's next piece. Without room, the message is cut off from its
// start.
static uint64_t keep_piece(answer *at, const piece *next) {
    const piece *reused = piece_numbered(at, at->state.free_piece);
    const uint32_t number = reused ? at->state.free_piece : at->state.pieces_made + 1;
    piece *place = piece_numbered(at, number);
    at->state.has_lost_text |= !place;
    if (!place) return 0;
    if (reused)
        at->state.free_piece = reused->previous;
    else
        at->state.pieces_made++;
    store(at, place, next, sizeof *next);
    return (uint64_t)number << ID_LOW;
}

static void answer_packet(answer *at, size_t index) {
    packet_header *header = &shared_of(at->calls)->headers[index];
    WSH_EACH_BIT (lane, header->lanes & wsh_ones(at->wave->lanes)) {
        uint64_t *slot = payloads_of(at->calls)[index][lane];
        piece next = {.previous = slot[0] & BEGINS ? 0 : slot[0] >> ID_LOW,
                      .length = wsh_extract(slot[0], LENGTH_LOW, LENGTH_WIDTH)};
        memcpy(next.words, slot + 1, sizeof next.words);
        const uint64_t result =
            slot[0] & ENDS ? (uint64_t)print_message(at, &next, lane) : keep_piece(at, &next);
        store(at, slot, &result, sizeof result);
    }
    store(at, &header->is_waiting, &(uint32_t){0}, sizeof header->is_waiting);
}

static wsh_flow refuse_service(wsh_wave *wave, uint32_t service) {
    if (service == SERVICE_MALLOC)
        (void)wsh_fail_as(&wave->fault, WSH_NOT_EMULATED, "malloc on the device is not emulated");
    else
        (void)wsh_fail_as(&wave->fault, WSH_NOT_EMULATED, "the hostcall service %u is not emulated", service);
    return WSH_FLOW_FAULT;
}

// The oldest packet, at the bottom of the stack, is answered first.
static wsh_flow answer_all(const wsh_interrupt_handler *handler, wsh_wave *wave, const wsh_op *op) {
    const wsh_hostcalls *calls = (const wsh_hostcalls *)handler;
    shared_part *shared = shared_of(calls);
    uint16_t indexes[WSH_MAX_GROUP_SIZE];
    size_t count = 0;
    for (uint64_t top = shared->stacks.ready; top; top = shared->headers[indexes[count++]].next) {
        if (count == calls->packet_count) return wsh_fault(wave, "the stack of hostcall packets is damaged");
        indexes[count] = top & (calls->packet_count - 1);
        const uint32_t service = shared->headers[indexes[count]].service;
        if (service != SERVICE_PRINTF) return refuse_service(wave, service);
    }
    if (!count) return WSH_FLOW_NEXT;
    answer at = {calls, wave, op, .state = host_of(calls)->state};
    while (count) answer_packet(&at, indexes[--count]);
    store(&at, &shared->stacks.ready, &(uint64_t){0}, sizeof shared->stacks.ready);
    store(&at, &host_of(calls)->state, &at.state, sizeof at.state);
    WSH_RELEASE(at.message);
    WSH_RELEASE(at.text);
    return WSH_FLOW_NEXT;
}

// Setting up, and reading.

bool wsh_module_calls_host(const wsh_module *module) {
    const uint8_t *code = module->image->bytes + (module->code_start - module->image->address);
    for (uint64_t offset = 0; offset + 4 <= module->code_end - module->code_start; offset += 4) {
        wsh_inst inst;
        const bool has_its_immediate = code[offset] == WSH_MESSAGE_INTERRUPT && !code[offset + 1];
        if (has_its_immediate && wsh_inst_decode(&inst, module->target, code + offset, 4, NULL) == WSH_OK &&
            wsh_interrupts_host(&inst))
            return true;
    }
    return false;
}

wsh_status wsh_hostcalls_prepare(wsh_hostcalls *calls, wsh_memory *memory, unsigned wave_count,
                                 wsh_diag *diag) {
    unsigned count = 1;
    while (count < wave_count) count *= 2;
    const size_t size =
        sizeof(host_part) + sizeof(shared_part) + count * (sizeof(packet_header) + sizeof(packet_payload));
    *calls = (wsh_hostcalls){{answer_all}, wsh_buffer_new(memory, size, "the hostcall buffer", diag), count};
    if (!calls->buffer) return WSH_LIMIT;
    calls->buffer->constant_size = sizeof(host_part);
    shared_part *shared = shared_of(calls);
    shared->stacks = (packet_stacks){.headers = address_of(calls, shared->headers),
                                     .payloads = address_of(calls, payloads_of(calls)),
                                     .doorbell = address_of(calls, &shared->signal),
                                     .free = count,
                                     .index_mask = count - 1};
    shared->signal.mailbox_address = address_of(calls, &shared->signal.mailbox);
    for (unsigned index = 0; index + 1 < count; index++) shared->headers[index].next = count + index + 1;
    return WSH_OK;
}

// Returns false past the last. A user may have written anything there.
static bool next_entry(const wsh_hostcalls *calls, size_t *offset, log_entry *entry, const char **text) {
    const host_part *host = host_of(calls);
    const size_t left = WSH_MIN(host->state.log_size, sizeof host->log) - *offset;
    if (left < sizeof *entry) return false;
    memcpy(entry, host->log + *offset, sizeof *entry);
    *text = host->log + *offset + sizeof *entry;
    *offset += sizeof *entry + entry->length;
    return entry->length <= left - sizeof *entry;
}

wsh_status wsh_hostcalls_read(const wsh_hostcalls *calls, wsh_print_sink sink, wsh_diag *diag) {
    log_entry entry;
    const char *text;
    for (size_t offset = 0; next_entry(calls, &offset, &entry, &text);)
        sink.add(sink.context, &(wsh_printed){text, entry.length, .is_error = entry.is_error});
    if (!host_of(calls)->state.has_lost_text) return WSH_OK;
    return wsh_fail_as(diag, WSH_LIMIT,
                       "a run keeps %d MiB of text, and what the kernel printed after that is lost",
                       WSH_MAX_PRINTED >> 20);
}

void wsh_hostcalls_explain(const wsh_hostcalls *calls, wsh_diag *fault) {
    log_entry entry;
    const char *text;
    for (size_t offset = 0; calls->buffer && !fault->note[0] && next_entry(calls, &offset, &entry, &text);) {
        const wsh_word line = wsh_take_line(&(wsh_word){text, entry.length}, '\n');
        if (entry.is_error) wsh_note(fault, "lane %u said: %.*s", entry.lane, (int)line.length, line.text);
    }
}
