/* What a file format provides. A new one is a line in the list in format.c. */
#pragma once

#include "io/input.h"
#include "io/options.h"
#include "io/packed.h"

#define SC_PROBE_BYTES 4096

/* An open file. A format's own state begins with this. One thread at a time uses it. */
typedef struct ScReader ScReader;
struct ScReader
{
  const char *format;
  uint32_t count;
  ScFrame *(*read) (ScReader *reader, uint32_t index, GError **error);
  void (*free) (ScReader *reader);
  bool
      may_hold_several; /* other files of its kind may have several frames, and are quick to open */
  bool is_container;    /* files numbered like it are not more of its frames */
  uint32_t plane_height;      /* of each module, in a frame that has them one below another */
  double saturation_override; /* or NAN; set once the reader is open */
  void (*locate) (ScReader *reader, uint32_t index, ScPacked *packed); /* optional */
};

typedef struct
{
  const char *name;
  /* @head is the start of the content, padded with zeros to SC_PROBE_BYTES and one more. */
  bool (*recognises) (const uint8_t *head);
  /* Takes @input, also when it fails. */
  ScReader *(*open) (ScInput *input, const ScOpenOptions *options, GError **error);
} ScFormat;

/* Recognises a file by its content. Errors leave naming the file to the caller. */
ScReader *sc_reader_open (const char *path, const ScOpenOptions *options, GError **error);

/* By its content. */
const ScFormat *sc_format_of (ScInput *input, GError **error);
/* Whether it is an image in any format that masks come in. */
bool sc_is_mask_image (const char *path);

/* The value above which to mark pixels saturated, given the file's own. */
static inline double
sc_reader_saturation (const ScReader *reader, double stated)
{
  return isnan (reader->saturation_override) ? stated : reader->saturation_override;
}

/* Refuses a dataset without frames, or with too many. */
bool sc_check_frame_count (uint64_t count, GError **error);

/* What a file states besides its pixels. */
typedef struct
{
  ScGeometry geometry;
  double saturation_value; /* or NAN */
  ScSensor sensor;
  ScHeader *header;
} ScMetadata;

ScMetadata sc_metadata_new (void);
void sc_metadata_clear (ScMetadata *metadata);

/* Takes a positive @value as the saturation value, unless there is one already. */
void sc_metadata_offer_saturation (ScMetadata *metadata, double value, const char *source);

/* Takes a positive @gain and a finite @pedestal. */
void sc_metadata_set_response (ScMetadata *metadata, double gain, double pedestal);

/* Copies @metadata to @frame, which may be NULL, and returns that. */
ScFrame *sc_frame_with_metadata (ScFrame *frame, const ScMetadata *metadata);

static inline void
sc_reader_free (ScReader *reader)
{
  reader->free (reader);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScReader, sc_reader_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ScMetadata, sc_metadata_clear)
