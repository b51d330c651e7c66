/* The list of demos, and the small cases with known answers. */
#include "io/demo/demo.h"

#define BLOB_RING 25

typedef struct
{
  uint32_t x, y;
  int32_t value;
} Feature;

typedef struct
{
  const char *name;
  uint32_t width, height;
  int32_t base;
  bool blobs; /* each feature is a 5 × 5 core in a ring, instead of one pixel */
  Feature features[3];
} Case;

typedef struct
{
  ScReader base;
  const Case *small; /* NULL for the crystal */
} Demo;

static const Case cases[] = {
  { "three", 100, 100, 5, false, { { 50, 50, 20 }, { 26, 25, 16 }, { 25, 75, 12 } } },
  { "short", 100, 100, 5, true, { { 50, 50, 300 }, { 22, 74, 300 } } },
  { "tall", 128, 1024, 5, true, { { 64, 80, 300 }, { 64, 400, 100000 }, { 64, 720, 300 } } },
  { "plateau", 128, 1024, 50005, false, { { 64, 400, 60000 } } },
};

ScFrame *
sc_demo_background (uint32_t width, uint32_t height, int32_t base, GError **error)
{
  ScFrame *frame = sc_frame_new (width, height, error);

  for (size_t i = 0; frame != NULL && i < sc_frame_size (frame); i++)
    frame->pixels[i] = base + 5 * (int32_t) (i % 2);
  return frame;
}

static void
fill_square (ScFrame *frame, Feature at, uint32_t reach, int32_t value)
{
  for (uint32_t y = at.y - reach; y <= at.y + reach; y++)
    for (uint32_t x = at.x - reach; x <= at.x + reach; x++)
      sc_frame_row (frame, y)[x] = value;
}

static ScFrame *
generate (const Case *small, uint32_t index, GError **error)
{

  if (small == NULL)
    return sc_demo_crystal (index, error);

  ScFrame *frame = sc_demo_background (small->width, small->height, small->base, error);
  for (size_t i = 0;
       frame != NULL && i < G_N_ELEMENTS (small->features) && small->features[i].value != 0; i++)
    {
      if (small->blobs)
        fill_square (frame, small->features[i], 3, BLOB_RING);
      fill_square (frame, small->features[i], small->blobs ? 2 : 0, small->features[i].value);
    }
  return frame;
}

static ScFrame *
demo_read (ScReader *reader, uint32_t index, GError **error)
{
  ScFrame *frame = generate (((const Demo *) reader)->small, index, error);

  for (size_t i = 0;
       frame != NULL && !isnan (reader->saturation_override) && i < sc_frame_size (frame); i++)
    if (frame->pixels[i] > reader->saturation_override)
      frame->pixels[i] = SC_SATURATED;
  return frame;
}

static void
demo_free (ScReader *reader)
{
  g_free (reader);
}

ScReader *
sc_demo_open (const char *name, GError **error)
{
  Demo demo = { { .format = "demo",
                  .count = SC_DEMO_CRYSTAL_FRAMES,
                  .read = demo_read,
                  .free = demo_free,
                  .is_container = true },
                NULL };
  g_autoptr (GString) known = g_string_new ("crystal");

  if (g_str_equal (name, known->str))
    return g_memdup2 (&demo, sizeof demo);
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      if (g_str_equal (name, cases[i].name))
        {
          demo.small = &cases[i];
          demo.base.count = 1;
          return g_memdup2 (&demo, sizeof demo);
        }
      g_string_append_printf (known, ", %s", cases[i].name);
    }
  sc_fail (error, SC_ERROR_ARGUMENT, _ ("there is no such demo: choose from %s"), known->str);
  return NULL;
}
