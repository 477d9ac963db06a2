// The yardstick for alu.lua: its f32 and integer loops as native code, on a wave32's registers in memory.
// Prints the nanoseconds that one instruction takes in each.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

enum { LANES = 32, REGISTERS = 16, ROUNDS = 400000, PER_ROUND = 8, ATTEMPTS = 10 };

static _Alignas(64) float floats[REGISTERS][LANES];
static _Alignas(64) uint32_t words[REGISTERS][LANES];

// The barrier keeps each instruction's loads and stores, as an emulator has to.
#define INSTRUCTION(statement)                                                                               \
    for (unsigned i = 0; i < LANES; i++) statement;                                                          \
    __asm__ volatile("" : : "r"(floats), "r"(words) : "memory")

#define FMA(d) INSTRUCTION(floats[d][i] = fmaf(floats[d][i], floats[8][i], floats[9][i]))

static void fma_round(void) {
    FMA(0);
    FMA(1);
    FMA(2);
    FMA(3);
    FMA(4);
    FMA(5);
    FMA(6);
    FMA(7);
}

static void integer_round(void) {
    INSTRUCTION(words[0][i] = words[0][i] + words[8][i]);
    INSTRUCTION(words[1][i] = words[1][i] ^ words[0][i]);
    INSTRUCTION(words[2][i] = words[1][i] << 3);
    INSTRUCTION(words[3][i] = words[2][i] * words[9][i]);
    INSTRUCTION(words[4][i] = words[3][i] & words[8][i]);
    INSTRUCTION(words[5][i] = words[4][i] + words[5][i] + words[0][i]);
    INSTRUCTION(words[6][i] = words[5][i] > words[1][i] ? words[5][i] : words[1][i]);
    INSTRUCTION(words[7][i] = words[7][i] - words[6][i]);
}

static inline double best_time(void (*round)(void)) {
    double best = INFINITY;
    for (unsigned attempt = 0; attempt < ATTEMPTS; attempt++) {
        const clock_t start = clock();
        for (unsigned i = 0; i < ROUNDS; i++) round();
        best = fmin(best, (double)(clock() - start) / CLOCKS_PER_SEC);
    }
    return best * 1e9 / ROUNDS / PER_ROUND;
}

int main(void) {
    for (unsigned i = 0; i < LANES; i++) {
        floats[8][i] = 0.5F, floats[9][i] = (float)i + 1;
        words[8][i] = words[9][i] = 2 * i + 1;
    }
    printf("%f %f\n", best_time(fma_round), best_time(integer_round));
}
