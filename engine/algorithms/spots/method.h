/* What each method of methods.def provides on the host. */
#pragma once

#include "algorithms/spots/algorithm.h"

/* A generated case of conform. The frame is noise on @mean with broad spots, moved up by @offset.
 * Its columns are two blocks and a bit. Each wave has @leads times the rows that it reads ahead,
 * and @rows more. A case may give its own size instead. */
typedef struct
{
  const char *name; /* NULL to name it after its waves */
  uint32_t leads, rows;
  double mean;
  int32_t offset;
  const char *settings;
  uint32_t width, height;
} ScConformCase;

typedef struct
{
  const ScConformCase *list;
  uint32_t count;
} ScConformCases;

#define SC_METHOD(constant, name, ...)                                                             \
  void sc_##name##_reference (const ScFindTask *task, ScThreshold *threshold);                     \
  void sc_##name##_cpu (const ScFindTask *task, ScThreshold *threshold, uint32_t threads);         \
  ScConformCases sc_##name##_cases (const ScFindParams *params);
#include "algorithms/spots/methods.def"
#undef SC_METHOD
