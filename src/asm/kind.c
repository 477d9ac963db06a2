// What kinds share: findings, the literal, and lists of words.
#include "asm/kind.h"

#include <stdarg.h>
#include <stdio.h>

static void describe(wsh_diag *diag, wsh_status status, wsh_span span, const char *format,
                     va_list arguments) {
    char text[sizeof diag->message + sizeof diag->note];
    vsnprintf(text, sizeof text, format, arguments);
    size_t length = strcspn(text, "\n");
    wsh_diag_set(diag, status, span, "%.*s", (int)length, text);
    if (text[length]) wsh_note(diag, "%s", text + length + 1);
}

static void warn(const wsh_parser *parser, wsh_status status, wsh_span span, const char *format,
                 va_list arguments) {
    if (!parser->warnings) return;
    wsh_diag warning;
    describe(&warning, status, span, format, arguments);
    warning.code = (uint64_t)(uintptr_t)format * (WSH_ROLE_COUNT + 1) + parser->role;
    wsh_report(parser->warnings, &warning);
}

wsh_status wsh_reject(wsh_parser *parser, bool fits, wsh_span span, const char *format, ...) {
    parser->broken_rules += fits;
    bool is_excused = fits && parser->permissive;
    wsh_status status = fits ? WSH_ILLEGAL : WSH_BAD_INPUT;
    va_list arguments;
    va_start(arguments, format);
    if (is_excused)
        warn(parser, status, span, format, arguments);
    else if (parser->diag)
        describe(parser->diag, status, span, format, arguments);
    va_end(arguments);
    return is_excused ? WSH_OK : status;
}

void wsh_warn(wsh_parser *parser, wsh_span span, const char *format, ...) {
    parser->warning_count++;
    va_list arguments;
    va_start(arguments, format);
    warn(parser, WSH_OK, span, format, arguments);
    va_end(arguments);
}

const char *wsh_operand_name(const wsh_inst *inst, wsh_role role) {
    static const char matrices[][10] = {[WSH_DST] = "matrix D",      [WSH_SRC0] = "matrix A",
                                        [WSH_SRC1] = "matrix B",     [WSH_SRC2] = "matrix C",
                                        [WSH_SCALE_A] = "A's scale", [WSH_SCALE_B] = "B's scale"};
    bool is_matrix = (wsh_trait(inst, mfma) || wsh_trait(inst, wmma)) && role < WSH_COUNT(matrices);
    return is_matrix ? matrices[role] : wsh_role_name(role);
}

wsh_span wsh_modifier_span(const wsh_parser *parser, wsh_field_id field) {
    for (unsigned i = 0; i < parser->modifier_count; i++)
        if (parser->modifiers[i].item->field == field) return parser->modifiers[i].span;
    return WSH_NO_SPAN;
}

static uint32_t modifier_in(const wsh_format *format, const wsh_item *item, const uint32_t *words) {
    if (!item->bits[0]) return wsh_field_get(wsh_format_field(format, item->field), words);
    uint32_t value = 0;
    for (unsigned i = 0; i < WSH_COUNT(item->bits) && item->bits[i]; i++)
        value |= wsh_extract(words[item->bits[i] / 32], item->bits[i] % 32, 1) << i;
    return value;
}

uint32_t wsh_modifier_get(const wsh_inst *inst, const wsh_item *item) {
    return modifier_in(inst->format, item, inst->words);
}

uint32_t wsh_modifier_initial(const wsh_inst *inst, const wsh_item *item) {
    return modifier_in(inst->format, item, &wsh_patterns[inst->format->initial]);
}

void wsh_modifier_set(wsh_inst *inst, const wsh_item *item, uint32_t value) {
    if (!item->bits[0]) wsh_set(inst, item->field, value);
    for (unsigned i = 0; i < WSH_COUNT(item->bits) && item->bits[i]; i++)
        wsh_set_bit(inst, item, i, value >> i & 1);
}

unsigned wsh_modifier_width(const wsh_inst *inst, const wsh_item *item) {
    unsigned count = 0;
    while (count < WSH_COUNT(item->bits) && item->bits[count]) count++;
    return count ? count : wsh_width(inst, item->field);
}

wsh_status wsh_use_literal(wsh_parser *parser, uint64_t value, unsigned bytes, wsh_span span) {
    if (parser->literal_bytes && (parser->literal != value || parser->literal_bytes != bytes))
        return wsh_refuse(parser, span,
                          "an instruction has room for one literal, and it already holds 0x%llx\n"
                          "move one of the constants to a register",
                          (unsigned long long)parser->literal);
    parser->literal = value;
    parser->literal_bytes = bytes;
    wsh_inst_set_literal(&parser->inst, value, bytes);
    return WSH_OK;
}

static wsh_word first_word(const char *words) {
    size_t length = 0;
    while (words[length] > ' ') length++;
    return (wsh_word){words, length};
}

static wsh_word next_word(wsh_word word) {
    return first_word(word.text + word.length + (word.text[word.length] == ' '));
}

void wsh_print_keyword(const wsh_item *item, wsh_text *text) {
    wsh_word keyword = first_word(wsh_string(item->name));
    wsh_text_append(text, keyword.text, keyword.length);
}

int wsh_words_find(const char *words, wsh_word word) {
    int index = 0;
    for (wsh_word candidate = first_word(words); candidate.length; candidate = next_word(candidate), index++)
        if (candidate.length == word.length && memcmp(candidate.text, word.text, word.length) == 0)
            return index;
    return -1;
}

wsh_word wsh_words_at(const char *words, unsigned index) {
    wsh_word word = first_word(words);
    while (word.length && index--) word = next_word(word);
    return word;
}

void wsh_words_add(wsh_text *list, wsh_word word) {
    if (wsh_words_find(list->data, word) < 0)
        wsh_text_printf(list, "%s%.*s", list->length ? " " : "", WSH_WORD(word));
}

void wsh_list_words(const char *words, wsh_name_sink sink) {
    for (wsh_word word = first_word(words); word.length; word = next_word(word)) {
        char name[32];
        snprintf(name, sizeof name, "%.*s", WSH_WORD(word));
        sink.add(sink.context, name);
    }
}
