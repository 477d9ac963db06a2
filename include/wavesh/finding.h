// What the checks report, on a run or on all paths, and the rules that they report it under.
#ifndef WAVESH_FINDING_H
#define WAVESH_FINDING_H

#include <wavesh/inst.h>

typedef enum wsh_finding_kind {
    WSH_FINDING_WAIT,        // a result is used before its counter has been waited for
    WSH_FINDING_WAIT_STATES, // two instructions are too close together
    WSH_FINDING_RACE,        // two waves share LDS with no barrier between them
    WSH_FINDING_UNWRITTEN,   // a value that nothing wrote reaches an address, a branch or global memory
    WSH_FINDING_ALLOCATION,  // a register lies past those that the kernel's descriptor allocates
    WSH_FINDING_LDS_RANGE, // an access lies past the LDS that the work-group asked for, or past the limit in
                           // M0
} wsh_finding_kind;

// A fault fails a run or a check. Advice does not: code that ships does without it.
typedef enum wsh_severity { WSH_SEVERITY_FAULT, WSH_SEVERITY_ADVICE } wsh_severity;

typedef struct wsh_check_rule {
    const char *name; // "wait-states"
    const char *summary;
    wsh_finding_kind kind;
    wsh_severity severity;
} wsh_check_rule;

// Null past the last.
WSH_API const wsh_check_rule *wsh_check_rule_at(size_t index);

// It starts as 0, which is empty. Adding fails for a name that no rule has.
typedef uint64_t wsh_rule_set;

WSH_API wsh_status wsh_rule_set_add(wsh_rule_set *set, const char *name, wsh_diag *diag);

// An instruction, which belongs to whatever found it, and the wave of the work-group that executed it.
typedef struct wsh_culprit {
    const wsh_inst *inst;
    uint64_t address;
    unsigned wave;
} wsh_culprit;

// There is one for each pair of instructions. A pair with the rule and the opcodes of an earlier one repeats
// it.
typedef struct wsh_check_finding {
    wsh_finding_kind kind;
    wsh_culprit first, second; // in the order they ran; they may be one instruction
    uint32_t group[3];
    char message[192];
    char fix[128];
    const wsh_check_rule *rule;
    uint32_t leader; // the index of the finding that it repeats, or else its own
    uint32_t count;  // the pairs that fold into it, its own among them; 0 in a repeat
} wsh_check_finding;

#endif
