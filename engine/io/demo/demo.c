/* The list of demos, and the small cases with known answers. */
#include "io/demo/demo.h"

#include "core/names.h"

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
  const Case *small; /* or else: */
  ScFrame *(*make) (uint32_t index, GError **error);
} Demo;

static const Case cases[] = {
  { "three", 100, 100, 5, false, { { 50, 50, 20 }, { 26, 25, 16 }, { 25, 75, 12 } } },
  { "short", 100, 100, 5, true, { { 50, 50, 300 }, { 22, 74, 300 } } },
  { "tall", 128, 1024, 5, true, { { 64, 80, 300 }, { 64, 400, 100000 }, { 64, 720, 300 } } },
  { "plateau", 128, 1024, 50005, false, { { 64, 400, 60000 } } },
};

static const struct
{
  const char *name;
  uint32_t frames;
  ScFrame *(*make) (uint32_t index, GError **error);
} scenes[] = {
  { "crystal", SC_DEMO_CRYSTAL_FRAMES, sc_demo_crystal },
  { "target", 1, sc_demo_target },
  { "powder", SC_DEMO_POWDER_FRAMES, sc_demo_powder },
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
generate (const Case *small, GError **error)
{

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
  const Demo *demo = (const Demo *) reader;
  ScFrame *frame = demo->small != NULL ? generate (demo->small, error) : demo->make (index, error);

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
  Demo demo = { .base = { .format = "demo",
                          .count = 1,
                          .read = demo_read,
                          .free = demo_free,
                          .is_container = true } };
  const char *names[G_N_ELEMENTS (scenes) + G_N_ELEMENTS (cases) + 1] = { NULL };

  for (size_t i = 0; i + 1 < G_N_ELEMENTS (names); i++)
    names[i] = i < G_N_ELEMENTS (scenes) ? scenes[i].name : cases[i - G_N_ELEMENTS (scenes)].name;

  const int32_t found = sc_choose_name (name, names, _ ("demo"), error);

  if (found < 0)
    return NULL;
  if ((size_t) found >= G_N_ELEMENTS (scenes))
    demo.small = &cases[(size_t) found - G_N_ELEMENTS (scenes)];
  else
    {
      demo.make = scenes[found].make;
      demo.base.count = scenes[found].frames;
    }
  return g_memdup2 (&demo, sizeof demo);
}
