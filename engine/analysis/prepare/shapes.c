#include "analysis/prepare/shapes.h"

#include "analysis/prepare/raster.h"
#include "core/number.h"

/* Far outside any frame, and still exact. */
#define MAX_NUMBER 1e7

typedef struct
{
  ScShapeKind kind;
  GBytes *numbers; /* shared with the lists that this one was made from */
} Item;

struct ScShapes
{
  uint32_t width, height;
  GArray *items;

  GMutex lock; /* for the last cover, and what it was made for */
  ScMask *cover, *also;
  ScSurface surface;
};

static const struct
{
  const char *name, *label, *takes;
  uint32_t least, most, step; /* of the count of numbers */
} kinds[SC_N_SHAPE_KINDS] = {
  { "rectangle", N_ ("Rectangle"), N_ ("a rectangle takes x and y of two opposite corners"), 4, 4,
    1 },
  { "circle", N_ ("Circle"), N_ ("a circle takes x, y and a radius above 0"), 3, 3, 1 },
  { "polygon", N_ ("Polygon"), N_ ("a polygon takes x and y of 3 to 1,000 corners"), 6,
    2 * SC_MAX_CORNERS, 2 },
  { "band", N_ ("Band"), N_ ("a band takes two resolutions above 0 Å"), 2, 2, 1 },
  { "pixels", N_ ("Pixels"),
    N_ ("pixels take x, y and a length for each run, as whole numbers from 0"), 3, UINT32_MAX, 3 },
};

const char *
sc_shape_name (ScShapeKind kind)
{
  return kinds[kind].name;
}

const char *
sc_shape_label (ScShapeKind kind)
{
  return _ (kinds[kind].label);
}

char *
sc_shape_describe (ScShape shape)
{
  const double *n = shape.numbers;
  uint64_t pixels = 0;

  if (shape.kind == SC_SHAPE_RECTANGLE)
    return g_strdup_printf (_ ("Rectangle (%g, %g) to (%g, %g)"), n[0], n[1], n[2], n[3]);
  if (shape.kind == SC_SHAPE_CIRCLE)
    return g_strdup_printf (_ ("Circle at (%g, %g), radius %g"), n[0], n[1], n[2]);
  if (shape.kind == SC_SHAPE_POLYGON)
    return g_strdup_printf (_ ("Polygon of %u corners from (%g, %g)"), shape.count / 2, n[0], n[1]);
  if (shape.kind == SC_SHAPE_BAND)
    return g_strdup_printf (_ ("Band from %g to %g Å"), fmax (n[0], n[1]), fmin (n[0], n[1]));
  for (uint32_t i = 2; i < shape.count; i += 3)
    pixels += (uint64_t) n[i];
  return g_strdup_printf (ngettext ("%s single pixel", "%s single pixels", pixels),
                          sc_format_count ((double) pixels).text);
}

static bool
check_shape (ScShape shape, GError **error)
{
  bool sound = shape.count >= kinds[shape.kind].least && shape.count <= kinds[shape.kind].most
               && shape.count % kinds[shape.kind].step == 0;

  for (uint32_t i = 0; sound && i < shape.count; i++)
    {
      const double n = shape.numbers[i];
      const bool is_size = shape.kind == SC_SHAPE_BAND || (shape.kind == SC_SHAPE_CIRCLE && i == 2);

      sound = fabs (n) <= MAX_NUMBER && (!is_size || n > 0)
              && (shape.kind != SC_SHAPE_PIXELS || (n >= 0 && n == floor (n)));
    }
  return sound || sc_fail (error, SC_ERROR_ARGUMENT, "%s", _ (kinds[shape.kind].takes));
}

static void
item_clear (void *item)
{
  g_bytes_unref (((Item *) item)->numbers);
}

static ScShapes *
copy_shapes (const ScShapes *from, uint32_t width, uint32_t height)
{
  ScShapes *shapes = g_atomic_rc_box_new0 (ScShapes);

  shapes->width = from != NULL ? from->width : width;
  shapes->height = from != NULL ? from->height : height;
  shapes->items = g_array_new (FALSE, FALSE, sizeof (Item));
  g_array_set_clear_func (shapes->items, item_clear);
  g_mutex_init (&shapes->lock);
  for (uint32_t i = 0; i < sc_shapes_count (from); i++)
    {
      const Item *item = &g_array_index (from->items, Item, i);

      g_array_append_vals (shapes->items, &(Item){ item->kind, g_bytes_ref (item->numbers) }, 1);
    }
  return shapes;
}

ScShapes *
sc_shapes_add_all (const ScShapes *shapes, const ScShape *more, uint32_t count, uint32_t width,
                   uint32_t height, GError **error)
{
  g_autoptr (ScShapes) longer = copy_shapes (shapes, width, height);

  if (count > SC_MAX_SHAPES - longer->items->len)
    {
      sc_fail (error, SC_ERROR_TOO_LARGE, _ ("a mask has at most %u shapes"), SC_MAX_SHAPES);
      return NULL;
    }
  for (uint32_t i = 0; i < count; i++)
    {
      if (!check_shape (more[i], error))
        return NULL;
      g_array_append_vals (
          longer->items,
          &(Item){ more[i].kind, g_bytes_new (more[i].numbers, more[i].count * sizeof (double)) },
          1);
    }
  return g_steal_pointer (&longer);
}

ScShapes *
sc_shapes_add (const ScShapes *shapes, ScShape shape, uint32_t width, uint32_t height,
               GError **error)
{
  return sc_shapes_add_all (shapes, &shape, 1, width, height, error);
}

ScShapes *
sc_shapes_add_text (const ScShapes *shapes, ScShapeKind kind, const char *text,
                    const ScFrame *frame, GError **error)
{
  double numbers[2 * SC_MAX_CORNERS];
  const uint32_t count = sc_parse_numbers (text, numbers, G_N_ELEMENTS (numbers));

  return sc_shapes_add (shapes, (ScShape){ kind, numbers, count }, sc_stored_width (frame),
                        sc_stored_height (frame), error);
}

ScShapes *
sc_shapes_add_pixels (const ScShapes *shapes, const ScMask *pixels, GError **error)
{
  g_autoptr (GArray) runs = g_array_new (FALSE, FALSE, sizeof (double));

  for (uint32_t y = 0; y < pixels->height; y++)
    for (uint32_t x = 0; x < pixels->width; x++)
      {
        const uint32_t begin = x;

        while (x < pixels->width && sc_mask_get (pixels, x, y))
          x++;
        if (x > begin)
          g_array_append_vals (runs, (double[]){ begin, y, x - begin }, 3);
        if (runs->len > 3 * SC_MAX_RUNS)
          {
            sc_fail (error, SC_ERROR_TOO_LARGE, _ ("a mask has at most %u runs of pixels"),
                     SC_MAX_RUNS);
            return NULL;
          }
      }
  return sc_shapes_add (shapes,
                        (ScShape){ SC_SHAPE_PIXELS, (const double *) runs->data, runs->len },
                        pixels->width, pixels->height, error);
}

ScShapes *
sc_shapes_replace (const ScShapes *shapes, uint32_t index, ScShape shape, GError **error)
{
  if (!check_shape (shape, error))
    return NULL;

  ScShapes *changed = copy_shapes (shapes, 0, 0);
  Item *item = &g_array_index (changed->items, Item, index);

  item_clear (item);
  *item = (Item){ shape.kind, g_bytes_new (shape.numbers, shape.count * sizeof (double)) };
  return changed;
}

ScShapes *
sc_shapes_remove (const ScShapes *shapes, uint32_t index)
{
  ScShapes *shorter = sc_shapes_count (shapes) > 1 ? copy_shapes (shapes, 0, 0) : NULL;

  if (shorter != NULL)
    g_array_remove_index (shorter->items, index);
  return shorter;
}

ScShapes *
sc_shapes_ref (const ScShapes *shapes)
{
  return shapes != NULL ? g_atomic_rc_box_acquire ((ScShapes *) shapes) : NULL;
}

static void
forget_cover (ScShapes *shapes)
{
  g_clear_pointer (&shapes->cover, sc_mask_unref);
  g_clear_pointer (&shapes->also, sc_mask_unref);
}

static void
shapes_clear (void *data)
{
  ScShapes *shapes = data;

  g_array_unref (shapes->items);
  forget_cover (shapes);
  g_mutex_clear (&shapes->lock);
}

void
sc_shapes_unref (ScShapes *shapes)
{
  if (shapes != NULL)
    g_atomic_rc_box_release_full (shapes, shapes_clear);
}

uint32_t
sc_shapes_count (const ScShapes *shapes)
{
  return shapes != NULL ? shapes->items->len : 0;
}

ScShape
sc_shapes_get (const ScShapes *shapes, uint32_t index)
{
  const Item *item = &g_array_index (shapes->items, Item, index);

  return (ScShape){ item->kind, g_bytes_get_data (item->numbers, NULL),
                    (uint32_t) (g_bytes_get_size (item->numbers) / sizeof (double)) };
}

uint32_t
sc_shapes_width (const ScShapes *shapes)
{
  return shapes->width;
}

uint32_t
sc_shapes_height (const ScShapes *shapes)
{
  return shapes->height;
}

static bool
has_band (const ScShapes *shapes)
{
  for (uint32_t i = 0; i < sc_shapes_count (shapes); i++)
    if (sc_shapes_get (shapes, i).kind == SC_SHAPE_BAND)
      return true;
  return false;
}

bool
sc_shapes_check_fit (const ScShapes *shapes, const ScFrame *frame, GError **error)
{
  ScSurface surface;

  if (shapes != NULL && (shapes->width != frame->width || shapes->height != frame->height))
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("the mask is for frames of %u × %u pixels, and this one has %u × %u"),
                    shapes->width, shapes->height, frame->width, frame->height);
  return !has_band (shapes) || sc_geometry_surface (&frame->geometry, &surface)
         || sc_fail (error, SC_ERROR_ARGUMENT,
                     _ ("the mask’s resolution bands need geometry, which this frame lacks"));
}

ScMask *
sc_shapes_cover (const ScShapes *shapes, const ScFrame *frame, const ScMask *also)
{
  ScShapes *self = (ScShapes *) shapes;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  ScSurface surface;
  const bool has_surface = has_band (self) && sc_geometry_surface (&frame->geometry, &surface);

  if (!has_surface)
    surface = (ScSurface){ 0 };
  if (self->cover == NULL || self->cover->width != frame->width
      || self->cover->height != frame->height || self->also != also
      || !sc_surface_equal (&self->surface, &surface))
    {
      forget_cover (self);
      self->cover =
          also != NULL ? sc_mask_and (also, NULL) : sc_mask_new (frame->width, frame->height);
      self->also = also != NULL ? sc_mask_ref (also) : NULL;
      self->surface = surface;
      for (uint32_t i = 0; i < sc_shapes_count (self); i++)
        sc_shape_fill (sc_shapes_get (self, i), has_surface ? &surface : NULL, self->cover);
    }
  return sc_mask_ref (self->cover);
}
