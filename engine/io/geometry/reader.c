#include "io/geometry/reader.h"

#include "io/geometry/expt.h"
#include "io/geometry/geom-frames.h"
#include "io/in-use.h"

typedef struct
{
  ScReader base;
  ScReader *inner;
  const char *path;
  char *data_path;
  ScInUse *in_use;
  ScExpt *expt; /* one of these two */
  ScGeomFrames *geom;
} Described;

void
sc_frame_limit_block (ScFrame *frame, ScRegion block, double lowest, double highest)
{
  for (uint32_t y = block.top; y < block.bottom; y++)
    for (size_t i = (size_t) y * frame->width + block.left;
         i < (size_t) y * frame->width + block.right; i++)
      {
        const double value = sc_frame_value (frame, i);

        if (frame->pixels[i] != SC_MASKED && (value < lowest || value > highest))
          frame->pixels[i] = value < lowest ? SC_MASKED : SC_SATURATED;
      }
}

void
sc_frame_mask_block (ScFrame *frame, ScRegion block)
{
  for (uint32_t y = block.top; y < block.bottom; y++)
    for (uint32_t x = block.left; x < block.right; x++)
      sc_frame_row (frame, y)[x] = SC_MASKED;
}

static ScFrame *
described_read (ScReader *reader, uint32_t index, GError **error)
{
  const Described *self = (const Described *) reader;
  const bool sets_saturation = isnan (reader->saturation_override);
  g_autofree char *name = g_path_get_basename (self->path);

  self->inner->saturation_override = reader->saturation_override;

  g_autoptr (ScFrame) frame = self->inner->read (self->inner, index, error);
  if (frame == NULL)
    return NULL;
  if (self->expt != NULL
          ? !sc_expt_apply (self->expt, self->data_path, index, sets_saturation, frame, error)
          : !sc_geom_frames_apply (self->geom, self->inner, index, sets_saturation, frame, error))
    {
      sc_error_name_file (error, name);
      return NULL;
    }
  frame->geometry_file = self->path;
  sc_header_add_mask_source (frame->header, name);
  sc_header_warn (frame->header, _ ("The geometry comes from %s"), name);
  return g_steal_pointer (&frame);
}

static void
described_free (ScReader *reader)
{
  Described *self = (Described *) reader;

  g_clear_pointer (&self->inner, sc_reader_free);
  g_clear_pointer (&self->expt, sc_expt_unref);
  g_clear_pointer (&self->geom, sc_geom_frames_free);
  g_clear_pointer (&self->in_use, sc_in_use_free);
  g_free (self->data_path);
  g_free (self);
}

bool
sc_geometry_file_check (const char *path, GError **error)
{
  g_autoptr (ScExpt) expt = sc_is_expt (path) ? sc_expt_load (path, error) : NULL;
  g_autoptr (ScGeom) geom = !sc_is_expt (path) ? sc_geom_load (path, error) : NULL;

  return expt != NULL || geom != NULL;
}

ScReader *
sc_open_with_geometry (const ScFormat *format, ScInput *input, const ScOpenOptions *options,
                       GError **error)
{
  g_autoptr (ScInput) owned = input;
  Described *self = g_new (Described, 1);
  g_autoptr (ScReader) reader = &self->base;
  ScOpenOptions own = *options;

  *self = (Described){ .base.free = described_free,
                       .path = options->geometry,
                       .data_path = g_strdup (sc_input_path (input)),
                       .in_use = sc_in_use_new (options->geometry) };
  if (sc_is_expt (self->path))
    self->expt = sc_expt_load (self->path, error);
  else
    self->geom = sc_geom_frames_new (self->path, self->data_path, &own, error);
  if (self->expt == NULL && self->geom == NULL)
    return NULL;
  self->inner = format->open (g_steal_pointer (&owned), &own, error);
  if (self->inner == NULL)
    return NULL;
  self->base = *self->inner;
  self->base.read = described_read;
  self->base.free = described_free;
  self->base.locate = NULL;
  return g_steal_pointer (&reader);
}
