// Test cases in C, in the protocol of tests/run.lua:
//   static void adds(void) { CHECK(1 + 1 == 2, "got %d", 1 + 1); }
//   int main(void) { RUN(adds); }
#ifndef WSH_TEST_H
#define WSH_TEST_H

#include <stdint.h>
#include <stdio.h>

enum { TEST_FAILURES_SHOWN = 5 };

static unsigned test_failures;

#define CHECK(condition, ...)                                                                                \
    do {                                                                                                     \
        if (!(condition) && test_failures++ < TEST_FAILURES_SHOWN) {                                         \
            printf("%s:%d: %s: ", __FILE__, __LINE__, #condition);                                           \
            printf(__VA_ARGS__);                                                                             \
            printf("\n");                                                                                    \
        }                                                                                                    \
    } while (0)

#define RUN(test) test_run(#test, test)

static inline void test_run(const char *name, void (*test)(void)) {
    test_failures = 0;
    test();
    printf("%s %s\n", test_failures ? "FAIL" : "ok", name);
    fflush(stdout);
}

static inline void test_skip(const char *name, const char *reason) { printf("skip %s: %s\n", name, reason); }

#endif
