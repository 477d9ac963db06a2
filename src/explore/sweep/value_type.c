#include "explore/sweep/value_type.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <wavesh/number.h>

wsh_value_type wsh_value_type_of(const wsh_target *target, const char *name) {
    enum { WIDEST_ELEMENT = 64 };
    char element[16];
    const char *times = strrchr(name, 'x');
    const bool is_packed = times && times > name;
    const size_t length = is_packed ? (size_t)(times - name) : strlen(name);
    if (length >= sizeof element || !strpbrk(name, "0123456789")) return (wsh_value_type){0};
    snprintf(element, sizeof element, "%.*s", (int)length, name);

    wsh_value_type type = {.count = is_packed ? (unsigned)strtoul(times + 1, NULL, 10) : 1};
    if (strchr("iub", element[0]) && isdigit((unsigned char)element[1])) {
        type.kind = element[0] == 'b' ? WSH_PLAIN_BITS : (wsh_element_kind)element[0];
        type.width = (unsigned)strtoul(element + 1, NULL, 10);
    } else {
        type.kind = WSH_FLOAT_ELEMENT;
        type.format = wsh_number_format_find(target, element, NULL);
        type.width = type.format ? wsh_fp_width(type.format) : 0;
    }
    return type.width && type.width <= WIDEST_ELEMENT && type.count ? type : (wsh_value_type){0};
}
