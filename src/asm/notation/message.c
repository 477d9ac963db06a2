// sendmsg(MESSAGE [, OPERATION [, STREAM]]). A message given by name is held to what it supports; by number,
// only to the bits.
#include "asm/notation/notation.h"

enum { OPERATION_LOW = 4, OPERATION_BITS = 3, STREAM_LOW = 8, STREAM_BITS = 2 };
enum { GS = 2, GS_DONE = 3, SYSMSG = 15, GS_OP_NOP = 0 };

static const wsh_named messages[] = {
    {"MSG_INTERRUPT", 1, WSH_ON_ALL},
    {"MSG_GS", GS, WSH_HAS_message_operations},
    {"MSG_HS_TESSFACTOR", 2, WSH_HAS_message_returns},
    {"MSG_GS_DONE", GS_DONE, WSH_HAS_message_operations},
    {"MSG_DEALLOC_VGPRS", 3, WSH_HAS_message_returns},
    {"MSG_SAVEWAVE", 4, WSH_HAS_message_save_wave},
    {"MSG_STALL_WAVE_GEN", 5, WSH_HAS_message_stall},
    {"MSG_HALT_WAVES", 6, WSH_HAS_message_stall},
    {"MSG_ORDERED_PS_DONE", 7, WSH_HAS_message_primitives},
    {"MSG_EARLY_PRIM_DEALLOC", 8, WSH_HAS_message_primitives},
    {"MSG_GS_ALLOC_REQ", 9, WSH_HAS_message_gs_alloc},
    {"MSG_GET_DOORBELL", 10, WSH_HAS_message_primitives},
    {"MSG_SAVEWAVE_HAS_TDM", 10, WSH_HAS_message_clusters},
    {"MSG_GET_DDID", 11, WSH_HAS_message_ddid},
    {"MSG_SYSMSG", SYSMSG, WSH_HAS_message_operations},
    {"MSG_RTN_GET_DOORBELL", 128, WSH_HAS_message_returns},
    {"MSG_RTN_GET_DDID", 129, WSH_HAS_message_returns},
    {"MSG_RTN_GET_TMA", 130, WSH_HAS_message_returns},
    {"MSG_RTN_GET_REALTIME", 131, WSH_HAS_message_returns},
    {"MSG_RTN_SAVE_WAVE", 132, WSH_HAS_message_returns},
    {"MSG_RTN_GET_TBA", 133, WSH_HAS_message_returns},
    {"MSG_RTN_GET_TBA_TO_PC", 134, WSH_HAS_message_returns},
    {"MSG_RTN_GET_SE_AID_ID", 135, WSH_HAS_message_se_id},
    {"MSG_RTN_GET_CLUSTER_BARRIER_STATE", 136, WSH_HAS_message_clusters},
    {0},
};

// MSG_GS takes all but the first.
static const wsh_named geometry_operations[] = {
    {"GS_OP_NOP", GS_OP_NOP, WSH_ON_ALL},
    {"GS_OP_CUT", 1, WSH_ON_ALL},
    {"GS_OP_EMIT", 2, WSH_ON_ALL},
    {"GS_OP_EMIT_CUT", 3, WSH_ON_ALL},
    {0},
};

static const wsh_named system_operations[] = {
    {"SYSMSG_OP_ECC_ERR_INTERRUPT", 1, WSH_ON_ALL},
    {"SYSMSG_OP_REG_RD", 2, WSH_ON_ALL},
    {"SYSMSG_OP_HOST_TRAP_ACK", 3, WSH_HAS_message_trap_ack},
    {"SYSMSG_OP_TTRACE_PC", 4, WSH_ON_ALL},
    {0},
};

typedef struct message {
    uint32_t id, operation, stream;
} message;

static uint32_t id_mask(const wsh_target *target) { return wsh_has(target, message_operations) ? 0xf : 0xff; }

static uint32_t pack(message message) {
    return message.id | message.operation << OPERATION_LOW | message.stream << STREAM_LOW;
}

// Null for a message that has none.
static const wsh_named *operations_of(const wsh_target *target, uint32_t id) {
    if (!wsh_has(target, message_operations)) return NULL;
    switch (id) {
    case GS: return geometry_operations + 1;
    case GS_DONE: return geometry_operations;
    case SYSMSG: return system_operations;
    default: return NULL;
    }
}

static bool has_stream(const wsh_target *target, message message) {
    return operations_of(target, message.id) && message.id != SYSMSG && message.operation != GS_OP_NOP;
}

static wsh_status scan_operation(const wsh_target *target, wsh_scanner *scanner, bool is_strict,
                                 message *message, wsh_diag *diag) {
    const wsh_named *operations = operations_of(target, message->id);
    const wsh_named *names = message->id == SYSMSG ? system_operations : geometry_operations;
    wsh_span span = wsh_scan_here(scanner);
    WSH_TRY(wsh_scan_named_or_number(target, scanner, names, message->id == SYSMSG ? "SYSMSG_OP_" : "GS_OP_",
                                     "an operation", wsh_ones(OPERATION_BITS), &message->operation, diag));
    if (is_strict && !(operations && wsh_name_of(target, operations, message->operation)))
        return wsh_fail(diag, span, "this message has no %s", operations ? "such operation" : "operations");
    if (wsh_scan_peek(scanner) != ',') return WSH_OK;
    if (is_strict && !has_stream(target, *message))
        return wsh_fail(diag, wsh_scan_here(scanner), "this operation has no stream");
    return wsh_scan_next_argument(scanner, 0, wsh_ones(STREAM_BITS), "the stream", &message->stream, diag);
}

static wsh_status scan_message(const wsh_target *target, wsh_scanner *scanner, uint32_t *value,
                               wsh_diag *diag) {
    if (!wsh_scan_keyword_then(scanner, "sendmsg", '('))
        return wsh_scan_unsigned(scanner, UINT16_MAX, "a sendmsg() as a number", value, diag);
    message message = {0};
    bool is_strict = wsh_is_named(messages, wsh_scan_peek_word(scanner));
    WSH_TRY(wsh_scan_named_or_number(target, scanner, messages, "MSG_", "a message", id_mask(target),
                                     &message.id, diag));
    const wsh_named *operations = operations_of(target, message.id);
    if (wsh_scan_accept(scanner, ',')) {
        WSH_TRY(scan_operation(target, scanner, is_strict, &message, diag));
    } else if (is_strict && operations) {
        wsh_scan_describe_surprise(scanner, "this message's operation", diag);
        wsh_note(diag, "add one after a comma, such as %s", operations->name);
        return WSH_BAD_INPUT;
    }
    *value = pack(message);
    return wsh_scan_expect(scanner, ')', diag);
}

static bool is_meaningful(const wsh_target *target, message message) {
    const wsh_named *operations = operations_of(target, message.id);
    bool has_its_operation =
        operations ? wsh_name_of(target, operations, message.operation) != NULL : !message.operation;
    return wsh_name_of(target, messages, message.id) && has_its_operation &&
           (!message.stream || has_stream(target, message));
}

static void print_message(const wsh_target *target, uint32_t value, wsh_text *text) {
    message message = {.id = value & id_mask(target)};
    if (wsh_has(target, message_operations)) {
        message.operation = wsh_extract(value, OPERATION_LOW, OPERATION_BITS);
        message.stream = wsh_extract(value, STREAM_LOW, STREAM_BITS);
    }
    if (is_meaningful(target, message)) {
        const wsh_named *operations = operations_of(target, message.id);
        wsh_text_printf(text, "sendmsg(%s", wsh_name_of(target, messages, message.id));
        if (operations) wsh_text_printf(text, ", %s", wsh_name_of(target, operations, message.operation));
        if (has_stream(target, message)) wsh_text_printf(text, ", %u", message.stream);
        wsh_text_add(text, ")");
    } else if (pack(message) == value) {
        wsh_text_printf(text, "sendmsg(%u, %u, %u)", message.id, message.operation, message.stream);
    } else {
        wsh_text_decimal(text, value);
    }
}

static bool message_may_hide(const wsh_target *target, uint32_t value) { return value > id_mask(target); }

static void list_message(const wsh_target *target, wsh_name_sink sink) {
    wsh_list_named(target, messages, sink);
}

const wsh_notation wsh_message_notation = {
    .scan = scan_message, .print = print_message, .may_hide = message_may_hide, .list_values = list_message};
