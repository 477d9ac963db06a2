// Source lines from a code object's DWARF.
#include "loader/module.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <limits.h>

// A compilation unit's lines.
typedef struct unit {
    Dwarf_CU *handle;
    Dwarf_Lines *lines;
    size_t count;
    const char *folder; // where it was compiled; may be null
} unit;

// Steps to the next unit that has lines.
static bool next_unit(Dwarf *dwarf, unit *at) {
    Dwarf_Die root;
    Dwarf_Attribute folder;
    while (dwarf_get_units(dwarf, at->handle, &at->handle, NULL, NULL, &root, NULL) == 0) {
        if (!root.cu || dwarf_getsrclines(&root, &at->lines, &at->count) != 0) continue;
        at->folder = dwarf_formstring(dwarf_attr(&root, DW_AT_comp_dir, &folder));
        return true;
    }
    return false;
}

// Line 0 marks code that belongs to no line; it stays with the one before.
static wsh_status add_line(wsh_module *module, const unit *in, size_t index, uint64_t bias, wsh_diag *diag) {
    Dwarf_Line *line = dwarf_onesrcline(in->lines, index);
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
    char path[PATH_MAX];
    wsh_text text = wsh_text_in(path, sizeof path);
    if (file[0] != '/' && in->folder && in->folder[0] == '/') wsh_text_printf(&text, "%s/", in->folder);
    wsh_text_add(&text, file);
    return wsh_module_add_line(module, address + bias, path, (unsigned)number, diag);
}

static wsh_status read_lines(wsh_module *module, Dwarf *dwarf, uint64_t bias, wsh_diag *diag) {
    size_t total = 0;
    for (unit at = {0}; next_unit(dwarf, &at);) total += at.count;
    module->lines = wsh_module_keep(module, total, sizeof *module->lines);
    if (!module->lines) return wsh_no_memory(diag);
    for (unit at = {0}; next_unit(dwarf, &at);)
        for (size_t i = 0; i < at.count && module->line_count < total; i++)
            WSH_TRY(add_line(module, &at, i, bias, diag));
    return WSH_OK;
}

wsh_status wsh_read_dwarf_lines(wsh_module *module, Elf *elf, uint64_t bias, wsh_diag *diag) {
    Dwarf *dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    wsh_status status = dwarf ? read_lines(module, dwarf, bias, diag) : WSH_OK;
    dwarf_end(dwarf);
    return status;
}
