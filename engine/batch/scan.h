/* The records of a run of frames, as far as they have been found. Any thread may use a scan. */
#pragma once

#include "batch/record.h"
#include "batch/scan-spec.h"

/* A frame with this many spots is a hit, unless the user says otherwise. */
#define SC_USUAL_HIT_SPOTS 10

typedef struct ScScan ScScan;

typedef struct
{
  uint32_t frames, finished; /* the second are these: */
  uint32_t done, unreadable, failed[SC_N_SIDES];
  uint32_t hits, disagreeing, indexed;
  uint32_t best; /* the frame with the most spots, if any is done */
} ScScanTally;

typedef enum
{
  SC_SEEK_HIT,
  SC_SEEK_DISAGREEMENT,
} ScSeek;

/* For the spec's shard, with every frame pending. */
ScScan *sc_scan_new (const ScScanSpec *spec, GError **error);
ScScan *sc_scan_ref (ScScan *scan);
void sc_scan_unref (ScScan *scan);

ScScanSpec sc_scan_spec (ScScan *scan);
/* Its frames are [begin, end). */
uint32_t sc_scan_begin (ScScan *scan);
uint32_t sc_scan_end (ScScan *scan);
bool sc_scan_has_metric (ScScan *scan, ScMetric metric);

/* A frame outside the scan is pending. */
ScRecord sc_scan_get (ScScan *scan, uint32_t index);
/* Why a frame failed, or NULL. */
char *sc_scan_failure (ScScan *scan, uint32_t index);
/* @failure is NULL unless the record's state says so. */
void sc_scan_set (ScScan *scan, uint32_t index, const ScRecord *record, const char *failure);
/* Takes over the records that @from has for this scan's frames before @end. */
void sc_scan_absorb (ScScan *scan, ScScan *from, uint32_t end);

/* Whether it has done every frame that @other has. */
bool sc_scan_covers (ScScan *scan, ScScan *other);

/* A metric, or the states, of @count frames of the scan. */
void sc_scan_read_metric (ScScan *scan, ScMetric metric, uint32_t first, uint32_t count,
                          double *values);
void sc_scan_read_states (ScScan *scan, uint32_t first, uint32_t count, uint8_t *states);

ScScanTally sc_scan_tally (ScScan *scan, uint32_t hit_spots);
/* Moves *@index to the nearest such frame in the direction of @step, if there is one. */
bool sc_scan_seek (ScScan *scan, ScSeek what, uint32_t hit_spots, int32_t step, uint32_t *index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScScan, sc_scan_unref)
