/* An explanation as text and as JSON. */
#include "analysis/explain/coverage.h"
#include "analysis/explain/explain.h"
#include "core/number.h"
#include "core/table.h"

typedef struct
{
  uint32_t index, block;
  ScWave wave;
  ScStage stage;
  ScRows reads[SC_N_STAGES]; /* of the pixel's window */
} Place;

static Place
place_of (const ScExplanation *self)
{
  const ScPartition partition = self->result->partition;
  const int32_t y = (int32_t) self->y;
  Place place = { .index = self->y / sc_partition_rows (partition),
                  .block = partition.block > 0 ? self->x / partition.block : 0 };

  place.wave = sc_partition_wave (partition, place.index);
  place.stage =
      sc_rows_contain (place.wave.decides[SC_STAGE_MAIN], y) ? SC_STAGE_MAIN : SC_STAGE_DRAIN;
  for (size_t stage = 0; stage < SC_N_STAGES; stage++)
    place.reads[stage] =
        sc_rows_clipped (y - (int32_t) partition.halo, y + (int32_t) partition.halo + 1,
                         place.wave.reads[stage].begin, place.wave.reads[stage].end);
  return place;
}

static const char *const sum_names[] = { "n", "S", "Q" };

static int64_t
sum_of (const ScStep *step, uint32_t index)
{
  return index == 0 ? step->around.n : index == 1 ? step->around.sum : step->around.squares;
}

/* Rows are the sums, then the figures. */
static void
add_figure (ScTable *table, const ScStep *step, uint32_t row)
{
  const double value = row < step->n_sums ? 0 : step->figures[row - step->n_sums].value;

  if (row < step->n_sums)
    sc_table_addf (table, "%" G_GINT64_FORMAT, sum_of (step, row));
  else
    sc_table_addf (table, isnan (value) ? "-" : value == rint (value) ? "%.0f" : "%.3f", value);
}

static void
append_pass (const ScExplanation *self, uint32_t pass, GString *text)
{
  const ScStep *step = &self->reference[pass];
  const bool held = self->reached[pass];
  g_autoptr (ScTable) table = sc_table_new (held ? "lrrl" : "lr");

  sc_table_add_all (table, _ (step->title), _ ("reference"), held ? _ ("kernel") : NULL, "", NULL);
  for (uint32_t row = 0; row < step->n_sums || step->figures[row - step->n_sums].key != NULL; row++)
    {
      const char *name =
          row < step->n_sums ? sum_names[row] : _ (step->figures[row - step->n_sums].label);

      sc_table_add (table, name);
      add_figure (table, step, row);
      if (!held)
        continue;
      add_figure (table, &self->kernel[pass], row);
      sc_table_add (table, (int32_t) pass == self->differing_pass
                                   && g_str_equal (name, self->differing_sum)
                               ? _ ("← differs")
                               : "");
    }
  g_string_append_c (text, '\n');
  sc_table_append (table, text);
  g_string_append_printf (text, _ ("Reference: %s\n"), _ (step->outcome_label));
  if (self->probed && !held)
    g_string_append (text, _ ("The kernel never ran this pass\n"));
  if (pass + 1 < self->n_passes && self->result->first != NULL)
    g_string_append (text, sc_mask_get (self->result->first, self->x, self->y)
                               ? _ ("This side’s first pass marks it\n")
                               : _ ("This side’s first pass does not mark it\n"));
}

void
sc_explanation_append_heading (const ScExplanation *self, GString *text)
{
  const int32_t value = self->value;
  const ScNumberText number = sc_format_count (value);

  const ScFrame *frame = self->result->frame;

  const ScPoint named = sc_frame_is_apart (frame) ? sc_to_stored (frame, self->x, self->y)
                                                  : (ScPoint){ self->x, self->y };

  if (sc_frame_is_binned (frame))
    g_string_append_printf (text, _ ("On the detector: %u × %u pixels from %u,%u\n"), frame->bin_x,
                            frame->bin_y, self->x * frame->bin_x, self->y * frame->bin_y);
  g_string_append_printf (
      text, sc_frame_is_binned (frame) ? _ ("Binned pixel %u,%u: %s\n") : _ ("Pixel %u,%u: %s\n"),
      (uint32_t) fmax (named.x, 0), (uint32_t) fmax (named.y, 0),
      value == SC_MASKED      ? _ ("masked")
      : value == SC_SATURATED ? _ ("saturated")
                              : number.text);
}

static void
append_details (const ScExplanation *self, GString *text)
{
  if (self->result->partition.waves > 0)
    {
      const Place place = place_of (self);

      if (self->result->partition.tile_height > 0)
        g_string_append_printf (text, _ ("It lies in tile %u across and %u down\n"), place.block,
                                place.index);
      else
        g_string_append_printf (text, _ ("Wave %u, block %u decides it in %s\n"), place.index,
                                place.block, sc_stage_label (place.stage));
      for (ScStage stage = SC_STAGE_PRIMING; stage < SC_N_STAGES; stage++)
        if (self->result->partition.tile_height == 0
            && place.reads[stage].end > place.reads[stage].begin)
          g_string_append_printf (text, _ ("Rows %s are read in %s\n"),
                                  sc_rows_text (place.reads[stage]).text, sc_stage_label (stage));
    }
  for (uint32_t pass = 0; pass < self->n_passes; pass++)
    append_pass (self, pass, text);
}

/* A side with nothing of its own to show would only repeat the reference's figures. */
void
sc_explanations_append (const ScExplanation *const *sides, GString *text)
{
  if (sides[SC_SIDE_B] == NULL)
    {
      g_string_append_printf (text, "\nA: %s\n", sides[SC_SIDE_A]->fate_text);
      append_details (sides[SC_SIDE_A], text);
      return;
    }

  const bool alike =
      sc_sides_ask_alike (&sides[SC_SIDE_A]->result->side, &sides[SC_SIDE_B]->result->side);
  const bool a_has_more = sides[SC_SIDE_A]->result->partition.waves > 0 || sides[SC_SIDE_A]->probed
                          || (sides[SC_SIDE_A]->result->first != NULL
                              && sides[SC_SIDE_A]->result->side.engine->is_foreign);

  g_string_append_printf (text, "\nA: %s\nB: %s\n", sides[SC_SIDE_A]->fate_text,
                          sides[SC_SIDE_B]->fate_text);
  for (ScSideId id = alike && !a_has_more ? SC_SIDE_B : SC_SIDE_A; id < SC_N_SIDES; id++)
    {
      g_string_append_printf (text, "\n%s  %s\n", id == SC_SIDE_A ? "A" : "B",
                              sides[id]->result->label);
      append_details (sides[id], text);
    }
}

static void
json_step (ScJson *json, const ScStep *step)
{
  static const char *const keys[] = { "n", "s", "q" };

  for (uint32_t i = 0; i < step->n_sums && i < G_N_ELEMENTS (keys); i++)
    if (sum_of (step, i) >= 0)
      sc_json_count (json, keys[i], (uint64_t) sum_of (step, i));
    else
      sc_json_number (json, keys[i], (double) sum_of (step, i));
  for (const ScFigure *figure = step->figures; figure->key != NULL; figure++)
    sc_json_number (json, figure->key, figure->value);
}

static void
json_place (const ScExplanation *self, ScJson *json)
{
  if (self->result->partition.waves == 0)
    {
      sc_json_number (json, "wave", NAN);
      return;
    }

  const Place place = place_of (self);
  sc_json_count (json, "wave", place.index);
  sc_json_count (json, "block", place.block);
  sc_json_string (json, "stage", sc_stage_name (place.stage));
  sc_json_stage_rows (json, "rows_read", place.reads);
}

void
sc_explanation_json (const ScExplanation *self, ScJson *json)
{
  if (self->result->strong != NULL)
    sc_json_bool (json, "strong", sc_mask_get (self->result->strong, self->x, self->y));
  else
    sc_json_number (json, "strong", NAN);
  sc_json_string (json, "fate", self->fate);
  sc_json_string (json, "fate_text", self->fate_text);
  sc_json_string (json, "removed_by", self->filter);
  json_place (self, json);
  sc_json_number (json, "first_differing_pass",
                  self->differing_pass >= 0 ? (double) self->differing_pass + 1 : NAN);
  sc_json_string (json, "first_differing_sum", self->differing_sum);
  sc_json_begin_array (json, "passes");
  for (uint32_t pass = 0; pass < self->n_passes; pass++)
    {
      sc_json_begin_object (json, NULL);
      json_step (json, &self->reference[pass]);
      sc_json_bool (json, "strong", self->reference[pass].strong);
      sc_json_string (json, "outcome", self->reference[pass].outcome);
      if (self->reached[pass])
        {
          sc_json_begin_object (json, "kernel");
          json_step (json, &self->kernel[pass]);
          sc_json_end (json);
        }
      else
        sc_json_number (json, "kernel", NAN);
      sc_json_end (json);
    }
  sc_json_end (json);
  sc_json_begin_array (json, "window");
  for (size_t row = 0; self->cells[row] != NULL; row++)
    sc_json_string (json, NULL, self->cells[row]);
  sc_json_end (json);
}
