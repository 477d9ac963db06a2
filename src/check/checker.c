// The names that findings give to registers.
#include "check/checker.h"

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
