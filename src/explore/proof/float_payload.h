// Keeping NaN payloads apart from values. Which NaN a sum gives depends on the order of its operands, but
// nothing else does. So each result is made of two terms, and later arithmetic takes the one that is blind to
// payloads: two long chains that differ only in such orders then share all their arithmetic.
#ifndef WSH_EXPLORE_PROOF_FLOAT_PAYLOAD_H
#define WSH_EXPLORE_PROOF_FLOAT_PAYLOAD_H

#include "explore/proof/float_bits.h"

// `value`, or where that is a NaN, `nan`, which must then be one too.
wsh_float wsh_with_payload(wsh_terms *terms, wsh_float value, wsh_float nan);

// The same as `x`, except that where it is a NaN it may be another.
wsh_float wsh_without_payload(wsh_terms *terms, wsh_float x);

#endif
