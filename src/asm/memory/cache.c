// Cache policies: the flags up to gfx11, and the temporal hint and scope that replace them.
#include "asm/memory/memory.h"

enum { BYPASS = 3, SCOPE_SYS = 3 };

static void print_keyword(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    if (inst->opcode->id == WSH_OP_tensor_stop) wsh_print_second_space(inst, text);
    wsh_print_keyword(item, text);
}

static void print_policy(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    if (wsh_get(inst, item->field)) print_keyword(inst, item, text);
}

const wsh_kind wsh_kind_policy = {
    .parse = wsh_parse_flag, .print = print_policy, .negatable = true, .any_order = true};

static const char scopes[] = "SCOPE_CU SCOPE_SE SCOPE_DEV SCOPE_SYS";

static wsh_status parse_scope(wsh_parser *parser, const wsh_item *item) {
    uint32_t scope;
    WSH_TRY(wsh_scan_choice(parser, scopes, &scope));
    wsh_set(&parser->inst, item->field, scope);
    return WSH_OK;
}

static void print_scope(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    if (!wsh_get(inst, item->field)) return;
    print_keyword(inst, item, text);
    wsh_print_choice(scopes, wsh_get(inst, item->field), text);
}

static void list_scopes(const wsh_target *target, const wsh_item *item, wsh_name_sink sink) {
    (void)target, (void)item;
    wsh_list_words(scopes, sink);
}

const wsh_kind wsh_kind_scope = {
    .parse = parse_scope, .print = print_scope, .any_order = true, .list_values = list_scopes};

// The item's word is the sort of access: LOAD, STORE or ATOMIC.
static bool is_sort(const wsh_item *item, const char *sort) {
    return strcmp(wsh_string(item->words), sort) == 0;
}
static bool is_atomic(const wsh_item *item) { return is_sort(item, "ATOMIC"); }

// Each list has a hint's name at the place of its value, and `-` for none. With scope:SCOPE_SYS, hint 3 of a
// load or a store means BYPASS.
static const char *hint_names(const wsh_item *item) {
    if (is_sort(item, "LOAD")) return "RT NT HT LU NT_RT RT_NT NT_HT -";
    if (is_sort(item, "STORE")) return "RT NT HT WB NT_RT RT_NT NT_HT NT_WB";
    return "RT RETURN NT NT_RETURN CASCADE_RT - CASCADE_NT -";
}

// The NT of TH_LOAD_NT; empty if the name is not for this sort of access.
static wsh_word hint_suffix(wsh_word name, const char *sort) {
    bool is_for_sort = wsh_word_take(&name, "TH_") && wsh_word_take(&name, sort) && wsh_word_take(&name, "_");
    return is_for_sort ? name : wsh_word_of("");
}

static int find_hint(const wsh_item *item, wsh_word name) {
    if (wsh_words_find("TH_DEFAULT TH_LOAD_RT TH_STORE_RT TH_ATOMIC_RT", name) >= 0) return 0;
    wsh_word suffix = hint_suffix(name, wsh_string(item->words));
    if (wsh_word_is(suffix, is_atomic(item) ? "RT_RETURN" : "BYPASS"))
        return is_atomic(item) ? WSH_RETURN_BIT : BYPASS;
    return wsh_words_find(hint_names(item), suffix);
}

static wsh_status refuse_hint(wsh_parser *parser, const wsh_item *item) {
    char names[96];
    wsh_text list = wsh_text_in(names, sizeof names);
    for (unsigned value = 0; value >> wsh_width(&parser->inst, item->field) == 0; value++) {
        wsh_word name = wsh_words_at(hint_names(item), value);
        if (!wsh_word_is(name, "-")) wsh_text_printf(&list, " %.*s", WSH_WORD(name));
    }
    return wsh_refuse(parser, wsh_modifier_so_far(parser),
                      "%s has no such hint\nit takes TH_%s_ with one of%s", wsh_inst_mnemonic(&parser->inst),
                      wsh_string(item->words), names);
}

static wsh_status parse_hint(wsh_parser *parser, const wsh_item *item) {
    uint32_t most = wsh_ones(wsh_width(&parser->inst, item->field)), value;
    if (wsh_scan_at_number(&parser->scanner)) {
        WSH_TRY(wsh_scan_modifier_value(parser, most, &value));
        wsh_set(&parser->inst, item->field, value);
        return wsh_break_rule(parser, wsh_modifier_so_far(parser),
                              "a temporal hint must be one that has a name\nuse one such as TH_%s_NT",
                              wsh_string(item->words));
    }
    value = find_hint(item, wsh_scan_word(&parser->scanner));
    wsh_set(&parser->inst, item->field, value);
    return value <= most ? WSH_OK : refuse_hint(parser, item);
}

static wsh_status finish_hint(wsh_parser *parser, const wsh_item *item) {
    const wsh_inst *inst = &parser->inst;
    if (wsh_get(inst, item->field) != BYPASS) return WSH_OK;
    wsh_span span = wsh_modifier_span(parser, item->field);
    bool says_bypass = wsh_word_find(wsh_scan_text_of(&parser->scanner, span), "BYPASS");
    if (says_bypass == (wsh_get(inst, WSH_FIELD_scope) == SCOPE_SYS)) return WSH_OK;
    if (says_bypass)
        return wsh_break_rule(parser, span,
                              "this hint bypasses the caches only with scope:SCOPE_SYS\nadd that scope");
    return wsh_break_rule(
        parser, span,
        "with scope:SCOPE_SYS the bits of this hint mean BYPASS\nuse another hint, or a narrower scope");
}

static void print_hint_name(const wsh_item *item, wsh_word suffix, wsh_text *text) {
    wsh_text_add(text, "TH_");
    wsh_text_add(text, wsh_string(item->words));
    wsh_text_add(text, "_");
    wsh_text_append(text, suffix.text, suffix.length);
}

static void print_hint(const wsh_inst *inst, const wsh_item *item, wsh_text *text) {
    uint32_t value = wsh_get(inst, item->field);
    if (!value) return;
    wsh_word name = wsh_words_at(hint_names(item), value);
    if (value == BYPASS && wsh_get(inst, WSH_FIELD_scope) == SCOPE_SYS && !is_atomic(item))
        name = wsh_word_of("BYPASS");
    print_keyword(inst, item, text);
    if (wsh_word_is(name, "-"))
        wsh_text_hex(text, value);
    else
        print_hint_name(item, name, text);
}

static void list_hints(const wsh_target *target, const wsh_item *item, wsh_name_sink sink) {
    (void)target;
    wsh_word hint;
    for (unsigned value = 0; (hint = wsh_words_at(hint_names(item), value)).length; value++) {
        char name[32];
        wsh_text text = wsh_text_in(name, sizeof name);
        print_hint_name(item, hint, &text);
        if (!wsh_word_is(hint, "-")) sink.add(sink.context, name);
    }
}

const wsh_kind wsh_kind_temporal_hint = {.parse = parse_hint,
                                         .finish = finish_hint,
                                         .print = print_hint,
                                         .any_order = true,
                                         .list_values = list_hints};
