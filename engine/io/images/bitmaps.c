/* Masks as PNG, and as Fit2D's .msk. Each is read as a frame of 0 and 1. */
#include "core/system.h"
#include "io/images/images.h"

#include <png.h>

#define FIT2D_HEADER_BYTES 1024
#define RGBA 4

typedef struct
{
  ScReader base;
  ScInput *input;
} Bitmap;

static void
bitmap_free (ScReader *reader)
{
  sc_input_free (((Bitmap *) reader)->input);
  g_free (reader);
}

static ScReader *
bitmap_new (ScInput *input, const char *format, ScFrame *(*read) (ScReader *, uint32_t, GError **) )
{
  const Bitmap self = { { .format = format, .count = 1, .read = read, .free = bitmap_free },
                        input };

  return g_memdup2 (&self, sizeof self);
}

static bool
is_png (const uint8_t *head)
{
  return png_sig_cmp (head, 0, 8) == 0;
}

/* A pixel is set if it shows and isn't black. Where black is drawn on nothing, that is what is set.
 */
static void
take_colours (ScFrame *frame, const uint16_t *rgba)
{
  bool has_colour = false;
  bool has_clear = false;

  for (size_t i = 0; i < sc_frame_size (frame); i++)
    {
      const uint16_t *pixel = rgba + RGBA * i;

      frame->pixels[i] = pixel[3] != 0 && (pixel[0] | pixel[1] | pixel[2]) != 0;
      has_colour |= frame->pixels[i] != 0;
      has_clear |= pixel[3] == 0;
    }
  for (size_t i = 0; has_clear && !has_colour && i < sc_frame_size (frame); i++)
    frame->pixels[i] = rgba[RGBA * i + 3] != 0;
}

typedef struct
{
  ScInput *input;
  uint64_t position;
  GError **error;
  ScFrame *frame;
  uint16_t *rgba;
} Png;

static void
give_up (png_structp png, const char *message)
{
  sc_fail (((Png *) png_get_error_ptr (png))->error, SC_ERROR_CORRUPT, _ ("the PNG is damaged: %s"),
           message);
  png_longjmp (png, 1);
}

static void
pass_over (G_GNUC_UNUSED png_structp png, G_GNUC_UNUSED const char *warning)
{
}

static void
read_bytes (png_structp png, png_bytep to, size_t count)
{
  Png *self = png_get_io_ptr (png);

  if (!sc_input_read (self->input, self->position, to, count, NULL))
    png_error (png, _ ("the file ends early"));
  self->position += count;
}

/* Not by libpng's simpler interface, whose gamma correction turns a count of 1 into 0. */
static bool
decode (Png *self, png_structp png, png_infop info)
{
  if (setjmp (png_jmpbuf (png)))
    return false;
  png_set_read_fn (png, self, read_bytes);
  png_read_info (png, info);
  png_set_expand_16 (png);
  png_set_gray_to_rgb (png);
  png_set_add_alpha (png, UINT16_MAX, PNG_FILLER_AFTER);

  const int passes = png_set_interlace_handling (png);

  png_read_update_info (png, info);
  self->frame =
      sc_frame_new (png_get_image_width (png, info), png_get_image_height (png, info), self->error);
  if (self->frame == NULL)
    return false;
  self->rgba = sc_try_alloc (self->frame->height, png_get_rowbytes (png, info), self->error);
  for (int pass = 0; self->rgba != NULL && pass < passes; pass++)
    for (size_t y = 0; y < self->frame->height; y++)
      png_read_row (png, (png_bytep) self->rgba + y * png_get_rowbytes (png, info), NULL);
  return self->rgba != NULL;
}

static ScFrame *
read_png (ScReader *reader, G_GNUC_UNUSED uint32_t index, GError **error)
{
  Png self = { .input = ((Bitmap *) reader)->input, .error = error };
  png_structp png = png_create_read_struct (PNG_LIBPNG_VER_STRING, &self, give_up, pass_over);
  png_infop info = png_create_info_struct (png);

  if (decode (&self, png, info))
    take_colours (self.frame, self.rgba);
  else
    g_clear_pointer (&self.frame, sc_frame_unref);
  png_destroy_read_struct (&png, &info, NULL);
  g_free (self.rgba);
  return self.frame;
}

static ScReader *
open_png (ScInput *input, G_GNUC_UNUSED const ScOpenOptions *options, G_GNUC_UNUSED GError **error)
{
  return bitmap_new (input, "png", read_png);
}

static bool
is_fit2d (const uint8_t *head)
{
  return memcmp (head, "M\0\0\0A\0\0\0S\0\0\0K\0\0\0", 16) == 0;
}

/* A bit a pixel, the lowest first, in rows of whole 32-bit words. */
static ScFrame *
read_fit2d (ScReader *reader, G_GNUC_UNUSED uint32_t index, GError **error)
{
  ScInput *input = ((Bitmap *) reader)->input;
  uint32_t size[2];

  if (!sc_input_read (input, 16, size, sizeof size, error)
      || !sc_frame_check_size (size[0], size[1], error))
    return NULL;

  const size_t row_bytes = ((size_t) size[0] + 31) / 32 * 4;
  g_autofree uint8_t *bits = sc_input_load (input, FIT2D_HEADER_BYTES, row_bytes * size[1], error);
  ScFrame *frame = bits != NULL ? sc_frame_new (size[0], size[1], error) : NULL;

  for (uint32_t y = 0; frame != NULL && y < frame->height; y++)
    for (uint32_t x = 0; x < frame->width; x++)
      sc_frame_row (frame, y)[x] = bits[y * row_bytes + x / 8] >> x % 8 & 1;
  return frame;
}

static ScReader *
open_fit2d (ScInput *input, G_GNUC_UNUSED const ScOpenOptions *options,
            G_GNUC_UNUSED GError **error)
{
  return bitmap_new (input, "fit2d", read_fit2d);
}

const ScFormat sc_png_format = { "PNG", is_png, open_png };
const ScFormat sc_fit2d_format = { "Fit2D", is_fit2d, open_fit2d };
