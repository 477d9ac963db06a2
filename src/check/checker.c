// The checks' storage, and the names that their findings give to registers.
#include "check/checker.h"

void *wsh_checker_reach(wsh_checker *checker, wsh_shadow_id shadow, size_t size) {
    void *data = wsh_shadow_reach(&checker->shadows[shadow], size);
    if (!data) (void)wsh_no_memory(&checker->failure);
    return data;
}

wsh_name wsh_range_name(const wsh_checker *checker, wsh_range range) {
    wsh_name name = {"a hardware register"};
    wsh_reg reg = wsh_range_reg(range);
    if (reg.file != WSH_REG_MODE) wsh_reg_name(checker->target, reg, name.text);
    return name;
}

void wsh_describe_parties(const wsh_checker *checker, const wsh_party *first, const wsh_party *second,
                          wsh_range registers, wsh_text *text) {
    if (registers.count)
        wsh_text_printf(text, "%s is %s, then %s", wsh_range_name(checker, registers).text, first->phrase,
                        second->phrase);
    else
        wsh_text_printf(text, "%s is followed by %s", first->phrase, second->phrase);
}
