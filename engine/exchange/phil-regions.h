/* DIALS's settings that may be repeated, to and from our lists "untrusted" and "scan_range". */
#pragma once

#include "core/settings.h"
#include "exchange/phil-syntax.h"

#define SC_PHIL_REGIONS_START "# Regions and ranges\n"

bool sc_phil_is_region (const ScPhilItem *item);

/* Starts zeroed. */
typedef struct
{
  GString *untrusted, *ranges, *shapes; /* the last are those of the scope being read */
  char *panel;
  size_t scope;
} ScPhilRegions;

/* Returns whether the item is one of those. */
bool sc_phil_regions_take (ScPhilRegions *regions, const ScPhilItem *item);
bool sc_phil_regions_finish (ScPhilRegions *regions, ScSettings *settings, GError **error);
void sc_phil_regions_clear (ScPhilRegions *regions);

void sc_phil_regions_write (const ScSettings *settings, GString *text);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ScPhilRegions, sc_phil_regions_clear)
