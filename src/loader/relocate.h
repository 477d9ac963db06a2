// Applying a code object's relocations, once its sections are loaded.
#ifndef WSH_LOADER_RELOCATE_H
#define WSH_LOADER_RELOCATE_H

#include "loader/elf_file.h"

wsh_status wsh_relocate(const wsh_elf_file *file, wsh_diag *diag);

#endif
