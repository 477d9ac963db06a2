// libwavesh: an assembler, disassembler and emulator for AMD GPU instructions.
//
// The library never prints, exits or keeps global state. A function that can fail returns a wsh_status,
// or a null handle, and fills in the wsh_diag that it was given. Handles may be used from any thread, by
// one thread at a time; targets and instructions never change, so threads may share them.
#ifndef WAVESH_WAVESH_H
#define WAVESH_WAVESH_H

#include <wavesh/check.h>
#include <wavesh/diag.h>
#include <wavesh/dispatch.h>
#include <wavesh/explain.h>
#include <wavesh/explore.h>
#include <wavesh/finding.h>
#include <wavesh/hex.h>
#include <wavesh/inst.h>
#include <wavesh/matrix.h>
#include <wavesh/memory.h>
#include <wavesh/module.h>
#include <wavesh/moment.h>
#include <wavesh/monitor.h>
#include <wavesh/number.h>
#include <wavesh/program.h>
#include <wavesh/session.h>
#include <wavesh/shorten.h>
#include <wavesh/support.h>
#include <wavesh/sweep.h>
#include <wavesh/target.h>
#include <wavesh/wave.h>

#endif
