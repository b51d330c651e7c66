/* Points in the plane, among which the nearest to a place is found while they are taken out one by
 * one. It is a k-d tree, so crowds and far outliers cost no more than an even spread. */
#pragma once

#include "core/spots.h"

#define SC_NO_POINT UINT32_MAX

typedef struct ScPointTree ScPointTree;

/* Of the list's spots, by their indexes. */
ScPointTree *sc_point_tree_new (const ScSpotList *list);
void sc_point_tree_free (ScPointTree *tree);

/* One of the nearest points whose squared distance is below *@bound, which it sets to that; or
 * SC_NO_POINT. */
uint32_t sc_point_tree_nearest (const ScPointTree *tree, double x, double y, double *bound);
void sc_point_tree_remove (ScPointTree *tree, uint32_t index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScPointTree, sc_point_tree_free)
