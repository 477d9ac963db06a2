// Source lines from a code object's DWARF.
#include "loader/module.h"

#include <elfutils/libdw.h>

// Steps to the next unit that has lines.
static bool next_unit(Dwarf *dwarf, Dwarf_CU **unit, Dwarf_Lines **lines, size_t *count) {
    Dwarf_Die root;
    while (dwarf_get_units(dwarf, *unit, unit, NULL, NULL, &root, NULL) == 0)
        if (root.cu && dwarf_getsrclines(&root, lines, count) == 0) return true;
    return false;
}

// Line 0 marks code that belongs to no line; it stays with the one before.
static wsh_status add_line(wsh_module *module, Dwarf_Line *line, uint64_t bias, wsh_diag *diag) {
    const char *file = dwarf_linesrc(line, NULL, NULL);
    Dwarf_Addr address;
    int number;
    bool ends;
    if (!file || dwarf_lineaddr(line, &address) != 0 || dwarf_lineno(line, &number) != 0 ||
        dwarf_lineendsequence(line, &ends) != 0 || ends || number <= 0)
        return WSH_OK;
    // Of the rows for one address, the last is the instruction's.
    if (module->line_count && module->lines[module->line_count - 1].address == address + bias)
        module->line_count--;
    return wsh_module_add_line(module, address + bias, file, (unsigned)number, diag);
}

static wsh_status read_lines(wsh_module *module, Dwarf *dwarf, uint64_t bias, wsh_diag *diag) {
    Dwarf_Lines *lines;
    size_t count, total = 0;
    for (Dwarf_CU *unit = NULL; next_unit(dwarf, &unit, &lines, &count);) total += count;
    module->lines = wsh_module_keep(module, total, sizeof *module->lines);
    if (!module->lines) return wsh_no_memory(diag);
    for (Dwarf_CU *unit = NULL; next_unit(dwarf, &unit, &lines, &count);)
        for (size_t i = 0; i < count && module->line_count < total; i++)
            WSH_TRY(add_line(module, dwarf_onesrcline(lines, i), bias, diag));
    return WSH_OK;
}

wsh_status wsh_read_dwarf_lines(wsh_module *module, Elf *elf, uint64_t bias, wsh_diag *diag) {
    Dwarf *dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    wsh_status status = dwarf ? read_lines(module, dwarf, bias, diag) : WSH_OK;
    dwarf_end(dwarf);
    return status;
}
