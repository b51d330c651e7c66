#include "core/event.h"

#include "core/random.h"

#include <math.h>

#define ENDCAP_Z 450
#define THIN_VARIANCE 0.06F
#define SAME_PLACE 0x1p-21
/* Small enough that a box holds few distinct points, and odd so that few lie near its walls. */
#define BOX (5.3 * SAME_PLACE)

ScSpacePoint
sc_space_point (float x, float y, float z, float a, float b)
{
  const float wide = 9 * fmaxf (a, (float) (0.08333 * (b * b)));

  return fabsf (z) > ENDCAP_Z ? (ScSpacePoint){ x, y, z, THIN_VARIANCE, wide }
                              : (ScSpacePoint){ x, y, z, wide, THIN_VARIANCE };
}

ScEvent *
sc_event_new (const char *path, const char *format, GArray *points)
{
  ScEvent *event = g_atomic_rc_box_new0 (ScEvent);

  *event = (ScEvent){ .path = g_strdup (path), .format = format, .count = points->len };
  event->points = (ScSpacePoint *) g_array_free (points, FALSE);
  for (uint32_t i = 0; i < event->count; i++)
    {
      event->r_reach = fmaxf (event->r_reach, hypotf (event->points[i].x, event->points[i].y));
      event->z_reach = fmaxf (event->z_reach, fabsf (event->points[i].z));
    }
  return event;
}

ScEvent *
sc_event_ref (const ScEvent *event)
{
  return g_atomic_rc_box_acquire ((ScEvent *) event);
}

static void
event_clear (void *data)
{
  g_free (((ScEvent *) data)->path);
  g_free (((ScEvent *) data)->points);
}

void
sc_event_unref (ScEvent *event)
{
  g_atomic_rc_box_release_full (event, event_clear);
}

/* The bucket of the box that holds the point once it is moved to a @corner of its surroundings, or
 * for a @reach of 0, not moved. */
static uint32_t
bucket_of (const ScSpacePoint *point, uint32_t corner, double reach, uint32_t buckets)
{
  const double at[] = { point->x, point->y, point->z };
  ScRandom mixer = { 0 };

  for (uint32_t axis = 0; axis < 3; axis++)
    {
      const double box = floor ((at[axis] + (corner >> axis & 1 ? reach : -reach)) / BOX) + 0.0;
      uint64_t bits = 0;

      memcpy (&bits, &box, sizeof bits);
      mixer.state ^= bits;
      mixer.state = sc_random_bits (&mixer);
    }
  return (uint32_t) (mixer.state % buckets);
}

static bool
coincide (const ScSpacePoint *a, const ScSpacePoint *b)
{
  return fabsf (a->x - b->x) < SAME_PLACE && fabsf (a->y - b->y) < SAME_PLACE
         && fabsf (a->z - b->z) < SAME_PLACE;
}

uint32_t *
sc_event_number_distinct (const ScEvent *event, uint32_t *kept)
{
  const uint32_t buckets = 2 * event->count + 1;
  g_autofree uint32_t *heads = g_new0 (uint32_t, buckets); /* these two count from 1 */
  g_autofree uint32_t *links = g_new0 (uint32_t, event->count + 1);
  uint32_t *numbers = g_new (uint32_t, event->count + 1);

  *kept = 0;
  for (uint32_t i = 0; i < event->count; i++)
    {
      const ScSpacePoint *point = &event->points[i];
      const uint32_t own = bucket_of (point, 0, 0, buckets);
      uint32_t twin = 0;

      for (uint32_t corner = 0; twin == 0 && corner < 8; corner++)
        for (twin = heads[bucket_of (point, corner, SAME_PLACE, buckets)];
             twin != 0 && !coincide (point, &event->points[twin - 1]);)
          twin = links[twin];
      numbers[i] = twin == 0 ? (*kept)++ : UINT32_MAX;
      if (twin == 0)
        {
          links[i + 1] = heads[own];
          heads[own] = i + 1;
        }
    }
  return numbers;
}
