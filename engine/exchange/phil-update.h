/* Saving into a .phil that is there already, so that all else in it stays as it was typed. */
#pragma once

#include "core/error.h"

/* Brings @ours, an export, into @text, which is sound PHIL. */
typedef void ScPhilMerge (GString *text, const char *ours);

/* Each setting takes the place of the value that it had, or else goes at the end. */
ScPhilMerge sc_phil_merge_settings;
/* The shapes take the place of those of an earlier export, or else go at the end. */
ScPhilMerge sc_phil_merge_mask;
/* For settings that may have a mask after them. */
ScPhilMerge sc_phil_merge_both;

/* An error names the file. */
bool sc_phil_save (const char *path, const char *ours, ScPhilMerge *merge, GError **error);
