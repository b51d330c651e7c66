/* Each wave's rows and counts, and a cursor that steps through one. */
#include "analysis/explain/coverage.h"
#include "compare/compare-parts.h"
#include "widgets/parts.h"
#include "widgets/record-list.h"

typedef struct
{
  ScModels *models;
  GtkWidget *page, *warnings, *cursor, *step;
} Page;

static const ScResult *
waved (const ScComparison *comparison)
{
  return sc_scene_wave_result (
      &(ScScene){ .results = { comparison->results[SC_SIDE_A], comparison->results[SC_SIDE_B] } });
}

static double
count_in (const ScMask *mask, ScRows rows)
{
  return mask != NULL
             ? (double) sc_mask_count_rows (mask, (uint32_t) rows.begin, (uint32_t) rows.end)
             : NAN;
}

static double
key (const void *records, uint32_t index, uint32_t column)
{
  const ScComparison *comparison = records;
  const ScWave wave = sc_partition_wave (waved (comparison)->partition, index);
  const ScRows *decides = wave.decides;
  const double rows[] = { index, wave.owns.begin,
                          decides[SC_STAGE_MAIN].end - decides[SC_STAGE_MAIN].begin,
                          decides[SC_STAGE_DRAIN].end - decides[SC_STAGE_DRAIN].begin };

  return column < G_N_ELEMENTS (rows)
             ? rows[column]
             : count_in (column == G_N_ELEMENTS (rows) ? waved (comparison)->strong
                                                       : comparison->differing,
                         wave.owns);
}

static uint32_t
count (const void *records)
{
  return waved (records) != NULL ? sc_partition_busy_waves (waved (records)->partition) : 0;
}

static void
reveal (ScModels *models, G_GNUC_UNUSED const void *records, uint32_t index)
{
  sc_selection_focus_wave (models->selection,
                           (ScWaveFocus){ true, index, sc_models_scene (models).focus.step });
}

static uint32_t
selected (ScModels *models)
{
  return sc_models_scene (models).focus.on ? sc_models_scene (models).focus.wave : UINT32_MAX;
}

static void
update_cursor (Page *self, const ScResult *result, ScWaveFocus focus)
{
  const bool on = focus.on && focus.wave < sc_partition_busy_waves (result->partition);
  g_autoptr (GString) text =
      g_string_new (_ ("Select a wave to see its halo, and to step through its rows."));

  if (on)
    {
      const ScWave wave = sc_partition_wave (result->partition, focus.wave);
      const ScWaveStep step =
          sc_wave_step (&wave, result->partition.halo, MIN (focus.step, sc_wave_steps (&wave) - 1));

      g_string_printf (text, _ ("Wave %u, rows %s, in %s:"), focus.wave,
                       sc_rows_text (wave.owns).text, sc_stage_label (step.stage));
      if (step.decides >= 0)
        g_string_append_printf (text, _ (" decides row %d (red)"), step.decides);
      if (step.reads >= 0)
        g_string_append_printf (text, _ (" reads row %d (blue)"), step.reads);
      gtk_range_set_range (GTK_RANGE (self->cursor), 0, sc_wave_steps (&wave) - 1);
    }
  sc_label_update (self->step, text->str);
  gtk_widget_set_sensitive (self->cursor, on);
}

static void
update (Page *self)
{
  const ScScene scene = sc_models_scene (self->models);
  const ScResult *result = sc_scene_wave_result (&scene);

  if (result == NULL || !gtk_widget_get_mapped (self->page))
    return;

  g_auto (GStrv) warnings = sc_coverage_warnings (result->partition, &scene.picture->totals);
  g_autofree char *text = g_strjoinv ("\n", warnings);
  sc_label_update (self->warnings, text);
  gtk_widget_set_visible (self->warnings, *text != '\0');
  update_cursor (self, result, scene.focus);
}

static void
cursor_moved (Page *self)
{
  ScWaveFocus focus = sc_models_scene (self->models).focus;

  focus.step = (uint32_t) lround (gtk_range_get_value (GTK_RANGE (self->cursor)));
  sc_selection_focus_wave (self->models->selection, focus);
}

/* The dimmed image would be a riddle on any other page. */
static void
left (Page *self)
{
  ScWaveFocus focus = sc_models_scene (self->models).focus;

  focus.on = false;
  if (!gtk_widget_get_child_visible (self->page))
    sc_selection_focus_wave (self->models->selection, focus);
}

GtkWidget *
sc_waves_page_new (ScModels *models)
{
  static const ScColumn columns[] = {
    { N_ ("Wave"), 0, 3, NULL },  { N_ ("Row"), 0, 4, NULL },    { N_ ("Main"), 0, 3, NULL },
    { N_ ("Drain"), 0, 3, NULL }, { N_ ("Strong"), 0, 4, NULL }, { N_ ("Differ"), 0, 4, NULL },
  };
  static const ScRecordListClass klass = {
    .name = "waves",
    .label = N_ ("Waves"),
    .empty_text = N_ ("Neither side has waves."),
    .columns = columns,
    .n_columns = G_N_ELEMENTS (columns),
    .key = key,
    .current = sc_current_comparison,
    .ref = sc_ref_comparison,
    .unref = (GDestroyNotify) sc_comparison_unref,
    .count = count,
    .reveal = reveal,
    .selected = selected,
  };
  GtkWidget *warnings = sc_paragraph_new ("coverage");
  GtkWidget *step = sc_paragraph_new ("wave-step");
  GtkWidget *cursor = gtk_scale_new_with_range (GTK_ORIENTATION_HORIZONTAL, 0, 1, 1);
  GtkWidget *top = sc_box_new (GTK_ORIENTATION_VERTICAL, 6, step, cursor, warnings,
                               sc_warp_timeline_new (models), NULL);
  GtkWidget *list = sc_record_list_new (&klass, models);
  GtkWidget *page =
      g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "child",
                    sc_box_new (GTK_ORIENTATION_VERTICAL, 0, list, top, NULL), NULL);
  Page *self = sc_part_state (page, sizeof *self);

  *self = (Page){ models, page, warnings, cursor, step };
  gtk_widget_set_size_request (list, -1, 170);
  gtk_widget_add_css_class (top, "report");
  gtk_widget_add_css_class (warnings, "untried");
  g_object_set (cursor, "name", "wave-cursor", "round-digits", 0, NULL);
  sc_describe (cursor, _ ("Row cursor"),
               _ ("Step the selected wave through its stages (spotcheck-cli waves)"));
  sc_part_watch (page, cursor, "value-changed", G_CALLBACK (cursor_moved), self);
  sc_part_watch (page, page, "map", G_CALLBACK (update), self);
  sc_part_watch (page, page, "unmap", G_CALLBACK (left), self);
  sc_part_watch (page, models, "changed", G_CALLBACK (update), self);
  return page;
}
