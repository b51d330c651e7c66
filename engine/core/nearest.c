#include "core/nearest.h"

#include <math.h>

#define LEAF_POINTS 16

typedef struct
{
  double at[2];
  uint32_t index; /* SC_NO_POINT once it is removed */
} Point;

/* Node n has the children 2n and 2n + 1, with the halves of its points. */
typedef struct
{
  double low[2], high[2];
  uint32_t left; /* how many of its points are still there */
} Node;

struct ScPointTree
{
  uint32_t count;
  Point *points;
  uint32_t *places; /* of each index among those */
  Node *nodes;
};

typedef struct
{
  double at[2], bound;
  uint32_t found;
} Query;

/* Hoare's selection: afterwards none before @middle is greater, and none after it less. */
static void
split (Point *points, int64_t count, int64_t middle, uint32_t axis)
{
  for (int64_t low = 0, high = count - 1, round = 1; low < high; round++)
    {
      const double pivot = points[low + round * 2654435761 % (high - low + 1)].at[axis];
      int64_t i = low;
      int64_t j = high;

      while (i <= j)
        {
          while (points[i].at[axis] < pivot)
            i++;
          while (points[j].at[axis] > pivot)
            j--;
          if (i > j)
            break;

          const Point kept = points[i];

          points[i++] = points[j];
          points[j--] = kept;
        }
      low = j < middle ? i : low;
      high = middle < i ? j : high;
    }
}

static void
build (ScPointTree *tree, uint32_t number, uint32_t begin, uint32_t end)
{
  Node node = { { INFINITY, INFINITY }, { -INFINITY, -INFINITY }, end - begin };
  const uint32_t middle = begin + node.left / 2;

  for (const Point *point = tree->points + begin; point < tree->points + end; point++)
    for (uint32_t axis = 0; axis < 2; axis++)
      {
        node.low[axis] = MIN (node.low[axis], point->at[axis]);
        node.high[axis] = MAX (node.high[axis], point->at[axis]);
      }
  tree->nodes[number] = node;
  if (node.left <= LEAF_POINTS)
    return;
  split (tree->points + begin, node.left, middle - begin,
         node.high[1] - node.low[1] > node.high[0] - node.low[0]);
  build (tree, 2 * number, begin, middle);
  build (tree, 2 * number + 1, middle, end);
}

ScPointTree *
sc_point_tree_new (const ScSpotList *list)
{
  const uint32_t count = list->n_spots;
  ScPointTree tree = { count, g_new (Point, count + 1), g_new (uint32_t, count + 1),
                       g_new (Node, 4 * (count / LEAF_POINTS + 1)) };

  for (uint32_t i = 0; i < count; i++)
    tree.points[i] = (Point){ { list->spots[i].x, list->spots[i].y }, i };
  build (&tree, 1, 0, count);
  for (uint32_t place = 0; place < count; place++)
    tree.places[tree.points[place].index] = place;
  return g_memdup2 (&tree, sizeof tree);
}

void
sc_point_tree_free (ScPointTree *tree)
{
  g_free (tree->points);
  g_free (tree->places);
  g_free (tree->nodes);
  g_free (tree);
}

/* Squared, to the box between two corners. */
static double
distance_to (const double *low, const double *high, const double *at)
{
  const double dx = CLAMP (at[0], low[0], high[0]) - at[0];
  const double dy = CLAMP (at[1], low[1], high[1]) - at[1];

  return dx * dx + dy * dy;
}

static void
search (const ScPointTree *tree, uint32_t number, uint32_t begin, uint32_t end, Query *query)
{
  if (end - begin <= LEAF_POINTS)
    {
      for (const Point *point = tree->points + begin; point < tree->points + end; point++)
        {
          const double distance = distance_to (point->at, point->at, query->at);

          if (distance < query->bound && point->index != SC_NO_POINT)
            {
              query->bound = distance;
              query->found = point->index;
            }
        }
      return;
    }

  const Node *children = &tree->nodes[(size_t) 2 * number];
  const uint32_t edges[] = { begin, begin + (end - begin) / 2, end };
  const double distances[] = { distance_to (children[0].low, children[0].high, query->at),
                               distance_to (children[1].low, children[1].high, query->at) };

  for (uint32_t turn = 0, child = distances[1] < distances[0]; turn < 2; turn++, child ^= 1)
    if (children[child].left > 0 && distances[child] < query->bound)
      search (tree, 2 * number + child, edges[child], edges[child + 1], query);
}

uint32_t
sc_point_tree_nearest (const ScPointTree *tree, double x, double y, double *bound)
{
  Query query = { { x, y }, *bound, SC_NO_POINT };

  search (tree, 1, 0, tree->count, &query);
  *bound = query.bound;
  return query.found;
}

void
sc_point_tree_remove (ScPointTree *tree, uint32_t index)
{
  const uint32_t place = tree->places[index];

  tree->points[place].index = SC_NO_POINT;
  for (uint32_t number = 1, begin = 0, end = tree->count; end - begin > LEAF_POINTS;)
    {
      const uint32_t middle = begin + (end - begin) / 2;

      number = 2 * number + (place >= middle);
      *(place >= middle ? &begin : &end) = middle;
      tree->nodes[number].left--;
    }
}
