/* Known kernel bugs that the cuda and emulated engines can switch on; see docs/algorithms.md. */
#pragma once

typedef enum
{
  SC_FAULT_RAW_MAIN_LOOP = 1 << 0,
  SC_FAULT_SQUARE_32 = 1 << 1,
  SC_FAULT_SINGLE_PASS = 1 << 2,
  SC_FAULT_SHORT_PRIMING = 1 << 3,
  SC_FAULT_SHORT_HALO = 1 << 4,
  SC_FAULT_FLOAT_VARIANCE = 1 << 5,
  SC_FAULT_INCLUSIVE_COUNT = 1 << 6,
} ScFault;

/* In the order of the bits. */
#define SC_FAULT_NAMES                                                                             \
  "raw-main-loop", "square-32", "single-pass", "short-priming", "short-halo", "float-variance",    \
      "inclusive-count"
