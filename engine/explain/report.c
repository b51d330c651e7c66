/* An explanation as text and as JSON. */
#include "core/number.h"
#include "core/table.h"
#include "explain/coverage.h"
#include "explain/explain.h"
#include "find/classic/classic.h"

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
        sc_rows_clipped (y - SC_CLASSIC_HALO, y + SC_CLASSIC_HALO + 1,
                         place.wave.reads[stage].begin, place.wave.reads[stage].end);
  return place;
}

static ScPixelTest
kernel_test (const ScExplanation *self, int32_t pass)
{
  return sc_test_sums (self->reference[pass].value, self->kernel[pass].around,
                       sc_classic_params (&self->result->side.settings));
}

static void
add_figure (ScTable *table, const ScPixelTest *test, size_t row)
{
  const int64_t sums[] = { test->around.n, test->around.sum, test->around.squares };
  const double figures[] = { test->mean, test->deviation, test->snr, test->margin };

  if (row < G_N_ELEMENTS (sums))
    sc_table_addf (table, "%" G_GINT64_FORMAT, sums[row]);
  else
    sc_table_addf (table, isnan (figures[row - 3]) ? "-" : "%.3f", figures[row - 3]);
}

static void
append_pass (const ScExplanation *self, int32_t pass, GString *text)
{
  const char *const rows[] = {
    "n", "S", "Q", _ ("mean"), _ ("deviation"), _ ("SNR"), _ ("margin")
  };
  const bool held = self->probed && self->kernel[pass].reached;
  const ScPixelTest kernel = kernel_test (self, pass);
  g_autoptr (ScTable) table = sc_table_new (held ? "lrrl" : "lr");

  sc_table_addf (table, _ ("Pass %d"), pass + 1);
  sc_table_add_all (table, _ ("reference"), held ? _ ("kernel") : NULL, "", NULL);
  for (size_t row = 0; row < G_N_ELEMENTS (rows); row++)
    {
      sc_table_add (table, rows[row]);
      add_figure (table, &self->reference[pass], row);
      if (!held)
        continue;
      add_figure (table, &kernel, row);
      sc_table_add (table,
                    pass == self->differing_pass && g_str_equal (rows[row], self->differing_sum)
                        ? _ ("← differs")
                        : "");
    }
  g_string_append_c (text, '\n');
  sc_table_append (table, text);
  g_string_append_printf (text, _ ("Reference: %s\n"),
                          sc_outcome_label (self->reference[pass].outcome));
  if (self->probed && !held)
    g_string_append (text, _ ("The kernel never ran this pass\n"));
  if (pass == 0 && self->result->first != NULL)
    g_string_append_printf (text, _ ("This side: %s\n"),
                            sc_mask_get (self->result->first, self->x, self->y) ? _ ("strong")
                                                                                : _ ("not strong"));
}

void
sc_explanation_append_heading (const ScExplanation *self, GString *text)
{
  const int32_t value = self->reference[0].value;
  const ScNumberText number = sc_format_count (value);

  g_string_append_printf (text, _ ("Pixel %u,%u: %s\n"), self->x, self->y,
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

      g_string_append_printf (text, _ ("Wave %u, block %u decides it in %s\n"), place.index,
                              place.block, sc_stage_label (place.stage));
      for (ScStage stage = SC_STAGE_PRIMING; stage < SC_N_STAGES; stage++)
        if (place.reads[stage].end > place.reads[stage].begin)
          g_string_append_printf (text, _ ("Rows %s are read in %s\n"),
                                  sc_rows_text (place.reads[stage]).text, sc_stage_label (stage));
    }
  append_pass (self, 0, text);
  append_pass (self, 1, text);
}

/* A side with nothing of its own to show would only repeat the reference's figures. */
void
sc_explanations_append (const ScExplanation *const *sides, GString *text)
{
  const bool alike =
      sc_sides_ask_alike (&sides[SC_SIDE_A]->result->side, &sides[SC_SIDE_B]->result->side);
  const bool a_has_more =
      sides[SC_SIDE_A]->result->partition.waves > 0 || sides[SC_SIDE_A]->result->first != NULL;

  g_string_append_printf (text, "\nA: %s\nB: %s\n", sides[SC_SIDE_A]->fate, sides[SC_SIDE_B]->fate);
  for (ScSideId id = alike && !a_has_more ? SC_SIDE_B : SC_SIDE_A; id < SC_N_SIDES; id++)
    {
      g_string_append_printf (text, "\n%s  %s\n", id == SC_SIDE_A ? "A" : "B",
                              sides[id]->result->label);
      append_details (sides[id], text);
    }
}

static void
json_test (ScJson *json, const ScPixelTest *test)
{
  sc_json_number (json, "n", (double) test->around.n);
  sc_json_number (json, "s", (double) test->around.sum);
  if (test->around.squares >= 0)
    sc_json_count (json, "q", (uint64_t) test->around.squares);
  else
    sc_json_number (json, "q", (double) test->around.squares);
  sc_json_number (json, "mean", test->mean);
  sc_json_number (json, "deviation", test->deviation);
  sc_json_number (json, "snr", test->snr);
  sc_json_number (json, "margin", test->margin);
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
  sc_json_string (json, "removed_by", self->filter);
  json_place (self, json);
  sc_json_number (json, "first_differing_pass",
                  self->differing_pass >= 0 ? (double) self->differing_pass + 1 : NAN);
  sc_json_string (json, "first_differing_sum", self->differing_sum);
  sc_json_begin_array (json, "passes");
  for (int32_t pass = 0; pass < 2; pass++)
    {
      const ScPixelTest kernel = kernel_test (self, pass);

      sc_json_begin_object (json, NULL);
      json_test (json, &self->reference[pass]);
      sc_json_bool (json, "strong", sc_outcome_is_strong (self->reference[pass].outcome));
      sc_json_string (json, "outcome", sc_outcome_name (self->reference[pass].outcome));
      if (self->probed && self->kernel[pass].reached)
        {
          sc_json_begin_object (json, "kernel");
          json_test (json, &kernel);
          sc_json_end (json);
        }
      else
        sc_json_number (json, "kernel", NAN);
      sc_json_end (json);
    }
  sc_json_end (json);
  sc_json_begin_array (json, "window");
  for (size_t row = 0; row < SC_CLASSIC_WINDOW; row++)
    sc_json_string (json, NULL, self->cells[row]);
  sc_json_end (json);
}
