/* From a file's numbers, with its conventions for bad pixels, to a frame's pixels. */
#pragma once

#include "core/frame.h"
#include "core/packing.h"

typedef enum
{
  SC_SAMPLE_UNSIGNED,
  SC_SAMPLE_SIGNED,
  SC_SAMPLE_FLOAT,
} ScSampleKind;

typedef struct
{
  ScSampleKind kind;
  uint32_t bytes; /* 1, 2, 4 or 8 */
  bool big_endian;
} ScSampleType;

/* A value is masked if it is below @lowest, in [@marker_low, @marker_high], @widened_marker or not
 * a number; otherwise saturated if it is above @highest. */
typedef struct
{
  double lowest, highest;
  double marker_low, marker_high;
  double widened_marker; /* that of a narrower type that the data once had, or NAN */
} ScMarkers;

/* Where a reader puts samples. Threads may write different parts at once. */
typedef struct ScSink ScSink;

/* Writes every pixel of the frame to @sink. It may be called twice. */
typedef bool (*ScFillFunc) (ScSink *sink, void *data, GError **error);

/* Nothing is masked; values above @saturation_value, unless that is NAN, are saturated. */
ScMarkers sc_markers_plain (double saturation_value);

/* Also masks −1 and −2, a detector's gaps and bad pixels, where they were written as unsigned
 * numbers of 32 bits or more. */
ScMarkers sc_markers_for_type (ScSampleType type, double saturation_value);

/* For samples of at most 32 bits. */
ScWholeMarkers sc_markers_whole (const ScMarkers *markers);

/* Adds the masked values to the header's mask source. */
void sc_markers_describe (const ScMarkers *markers, bool floats, ScHeader *header);

/* @floats says that the samples are known not to be integers, which saves a first attempt. */
ScFrame *sc_frame_decode (uint64_t width, uint64_t height, bool floats, ScFillFunc fill, void *data,
                          GError **error);

/* Stores @count samples, which needn't be aligned, from pixel @offset on. */
void sc_sink_write (ScSink *sink, size_t offset, const void *samples, size_t count,
                    ScSampleType type, const ScMarkers *markers);

void sc_sink_mask (ScSink *sink, size_t offset, size_t count);

/* For a file of signed 32-bit samples that says nothing of its detector: whole rows of −1, with no
 * value below −2, are a PILATUS's gaps. It masks those values, and says so. */
void sc_frame_mask_evident_gaps (ScFrame *frame);
