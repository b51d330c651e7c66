/* Masks in files: our own JSON, images, and the shapes of DIALS and XDS. docs/masks.md gives the
 * formats. */
#pragma once

#include "io/json.h"
#include "prepare/shapes.h"

#define SC_MASK_FORMAT "spotcheck-mask"
#define SC_MASK_VERSION 1

typedef struct
{
  const char *name;
  const char *file_name; /* to suggest; its ending chooses the format */
  void (*print) (FILE *file, const void *shapes);
} ScMaskFormat;

/* By @name, or if that is NULL by the ending of @path, where an unknown one means our own. */
const ScMaskFormat *sc_mask_format_lookup (const char *name, const char *path, GError **error);
/* Refuses to write over a detector image, or over a file of ours that is no mask. */
bool sc_mask_save (const ScMaskFormat *format, const ScShapes *shapes, const char *path,
                   GError **error);
/* Our JSON, a workspace's mask, or any image, whose pixels that aren't 0 are masked. An error names
 * the file. */
bool sc_mask_load (const char *path, ScShapes **shapes, GError **error);

/* The keys of a mask, in an object of any of our files. */
void sc_json_mask (ScJson *json, const ScShapes *shapes);
bool sc_mask_from_json (JsonObject *object, ScShapes **shapes, GError **error);

void sc_print_dials_mask (FILE *file, const void *shapes);
void sc_print_xds_mask (FILE *file, const void *shapes);
