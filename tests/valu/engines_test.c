// Each engine must leave the registers as the reference does.
#include "engines.h"

#include <stdlib.h>

static void engines_agree_with_the_reference(void) {
    try_every_opcode(compare_engines);
    CHECK(compared > 40000, "only %u instructions ran", compared);
}

// An argument is another seed.
int main(int argc, char **argv) {
    if (argc > 1) random_bits.seed = strtoull(argv[1], NULL, 0);
    RUN(engines_agree_with_the_reference);
}
