/* Masks in files: our own JSON, images, and the shapes of DIALS and XDS. docs/masks.md gives the
 * formats. */
#pragma once

#include "analysis/prepare/shapes.h"
#include "io/file-kind.h"
#include "io/json.h"

#define SC_MASK_FORMAT "spotcheck-mask"
#define SC_MASK_VERSION 1

/* What a format prints. Either may be NULL. */
typedef struct
{
  const ScShapes *shapes;
  const ScFrame *frame;
} ScMaskExport;

/* Where one of our masks begins in a text; NULL without one, or if it is panel by panel. */
const char *sc_exported_mask_in (const char *text);

typedef struct
{
  const char *name;
  const char *file_name; /* to suggest; its ending chooses the format */
  ScFileKind kind;
  void (*print) (FILE *file, const void *export); /* NULL for an image */
} ScMaskFormat;

/* By @name, or if that is NULL by the ending of @path, where an unknown one means our own. */
const ScMaskFormat *sc_mask_format_lookup (const char *name, const char *path, GError **error);
/* In a .phil that is there already, only an earlier export's shapes are replaced. An image is like
 * the @frame, with 1 for a masked pixel and else 0. */
bool sc_mask_save (const ScMaskFormat *format, const ScShapes *shapes, const ScFrame *frame,
                   const char *path, GError **error);
/* The same image of @mask, which is of @frame as finders see it. */
bool sc_mask_save_pixels (const ScMask *mask, const ScFrame *frame, const char *path,
                          GError **error);
/* Our JSON or exports, a workspace's mask, or any image, whose pixels that aren't 0 are masked. An
 * error names the file. */
bool sc_mask_load (const char *path, ScShapes **shapes, GError **error);

/* The keys of a mask, in an object of any of our files. */
void sc_json_mask (ScJson *json, const ScShapes *shapes);
bool sc_mask_from_json (JsonObject *object, ScShapes **shapes, GError **error);

/* What exports for DIALS and XDS begin with, in comments. */
#define SC_MASK_HEADING "A mask from Spotcheck"
#define SC_MASK_SIZE "For frames of "
#define SC_DIALS_MASK_START "# " SC_MASK_HEADING ", for dials.find_spots.\nspotfinder.filter {\n"

/* Whether it is a .phil with such an export in it. */
bool sc_has_exported_mask (const char *path);
bool sc_load_exported_mask (const char *path, bool is_phil, ScShapes **shapes, GError **error);

void sc_print_dials_mask (FILE *file, const void *export);
void sc_print_xds_mask (FILE *file, const void *export);
