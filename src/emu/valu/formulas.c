// The lane function of each formula, as the generator writes them.
#include "emu/valu/primitives/primitives.h"
#include "fp/half.h"

#include <math.h>

#include "formula_lanes.inc"
