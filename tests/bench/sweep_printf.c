// The baseline for sweep.lua: the rows of its value sweep, printed by the C library.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    const uint32_t rows = argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : 0;
    for (uint32_t input = 0x3f800000; input < 0x3f800000 + rows; input++) {
        float a, product;
        uint32_t result;
        memcpy(&a, &input, sizeof a);
        product = a * a;
        memcpy(&result, &product, sizeof result);
        printf("0x%08x,%.9g,0x%08x,%.9g,\n", input, a, result, product);
    }
}
