/* A tracker event: space points in the order of their file. Immutable once its maker has shared it.
 */
#pragma once

#include "core/error.h"

#define SC_MAX_POINTS 2000000U

/* In mm and mm². */
typedef struct
{
  float x, y, z, var_r, var_z;
} ScSpacePoint;

typedef struct
{
  char *path;
  const char *format; /* static */
  ScSpacePoint *points;
  uint32_t count;
  float r_reach, z_reach; /* the largest √(x² + y²) and |z| */
} ScEvent;

/* A point with the variances that ACTS's test makes of a record's last two numbers. */
ScSpacePoint sc_space_point (float x, float y, float z, float a, float b);
/* Takes @points, an array of ScSpacePoint. */
ScEvent *sc_event_new (const char *path, const char *format, GArray *points);
ScEvent *sc_event_ref (const ScEvent *event);
void sc_event_unref (ScEvent *event);
/* For each point its number among those that are kept, or UINT32_MAX if it lies within 2⁻²¹ mm of
 * an earlier one along every axis; for g_free(). */
uint32_t *sc_event_number_distinct (const ScEvent *event, uint32_t *kept);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScEvent, sc_event_unref)
