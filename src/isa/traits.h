// What the tables say of an opcode beyond its encoding. The generator writes wsh_traits, which has a byte for
// each `trait` line: a flag, a number, or one of several words, such as WSH_UNIT_trans.
#ifndef WSH_ISA_TRAITS_H
#define WSH_ISA_TRAITS_H

#include "isa/format.h"
#include "isa_traits.h"

typedef struct wsh_trait_info {
    wsh_string_id name, description;
    wsh_string_id words; // for the values from 1 on, separated by spaces; empty for a flag or a number
    bool is_number;
    bool is_behaviour; // it bears on results
} wsh_trait_info;

extern const wsh_traits wsh_trait_rows[];
extern const wsh_trait_info wsh_trait_infos[sizeof(wsh_traits)];

WSH_INLINE const wsh_traits *wsh_traits_of(const wsh_variant *variant) {
    return &wsh_trait_rows[variant->traits];
}

#define wsh_trait(inst, name) (wsh_traits_of((inst)->variant)->name)

#endif
