#include "core/number.h"
#include "files/files.h"
#include "widgets/dialogs.h"
#include "widgets/parts.h"

typedef struct
{
  ScSource *source;
  uint32_t document;
  GtkWidget *window, *complaint, *poni_name, *poni_rows, *texts[SC_N_TEXT_OPTIONS];
  GtkWidget *entries[SC_N_OVERRIDES];
} Sheet;

static void
complain (Sheet *self, const char *message)
{
  sc_label_update (self->complaint, message);
  gtk_widget_set_visible (self->complaint, *message != '\0');
}

/* An empty entry shows the value in use in grey. */
static void
update (Sheet *self)
{
  /* Its entries are about the data that it was opened for. */
  if (sc_source_picture (self->source) == NULL
      || sc_source_document (self->source) != self->document)
    {
      gtk_window_destroy (GTK_WINDOW (self->window));
      return;
    }

  const ScOpenOptions *options = sc_source_options (self->source);
  const ScFrame *frame = sc_source_picture (self->source)->frame;
  const double in_use[SC_N_OVERRIDES] = {
    frame->geometry.wavelength_a, frame->geometry.distance_mm, frame->geometry.pixel_x_mm,
    frame->geometry.beam_x_px,    frame->geometry.beam_y_px,   frame->saturation_value,
    frame->sensor.gain,           frame->sensor.pedestal,
  };

  if (sc_source_is_loading (self->source))
    return;
  for (size_t i = 0; i < SC_N_OVERRIDES; i++)
    {
      const ScNumberText number = sc_format_exact (in_use[i]);

      gtk_entry_set_placeholder_text (GTK_ENTRY (self->entries[i]),
                                      isnan (in_use[i]) ? _ ("not stated") : number.text);
    }
  const char *format = sc_dataset_format (sc_source_dataset (self->source));

  const bool applies[SC_N_TEXT_OPTIONS] = {
    [SC_TEXT_CHANNEL] = frame->array != NULL || sc_source_live_image (self->source) != NULL,
    [SC_TEXT_BEAM_CONVENTION] = g_str_equal (format, "smv"),
    [SC_TEXT_ROTATION_AXIS] = sc_rotation_turns (frame->geometry.rotation),
  };
  g_autofree char *file = frame->geometry_file != NULL
                              ? g_filename_display_basename (frame->geometry_file)
                              : g_strdup (options->poni.name);

  for (size_t i = SC_TEXT_CHANNEL; i < SC_TEXT_GEOMETRY; i++)
    gtk_widget_set_visible (
        self->texts[i], applies[i] || sc_text_option_get (&sc_text_options[i], options) != NULL);
  sc_label_update (self->poni_name, file != NULL ? file : _ ("No calibration"));
  gtk_widget_set_visible (self->poni_rows, options->poni.name != NULL);
}

static void
apply_with (Sheet *self, ScOpenOptions options)
{
  g_autoptr (GError) error = NULL;
  for (size_t i = SC_TEXT_CHANNEL; error == NULL && i < SC_TEXT_GEOMETRY; i++)
    sc_text_option_parse (&sc_text_options[i],
                          gtk_editable_get_text (GTK_EDITABLE (self->texts[i])), &options, &error);
  for (size_t i = 0; error == NULL && i < SC_N_OVERRIDES; i++)
    sc_override_parse (&sc_overrides[i], gtk_editable_get_text (GTK_EDITABLE (self->entries[i])),
                       &options, &error);
  complain (self, error != NULL ? error->message : "");
  if (error == NULL)
    sc_source_reopen (self->source, &options);
}

static void
apply (Sheet *self)
{
  ScOpenOptions options = *sc_source_options (self->source);
  const guint rows = gtk_drop_down_get_selected (GTK_DROP_DOWN (self->poni_rows));

  if (rows != SC_ROWS_UNSTATED)
    options.poni.rows = (ScRowOrder) rows;
  apply_with (self, options);
}

static void
reset (Sheet *self)
{
  ScOpenOptions options = *sc_source_options (self->source);

  for (size_t i = 0; i < SC_N_OVERRIDES; i++)
    gtk_editable_set_text (GTK_EDITABLE (self->entries[i]), "");
  for (size_t i = SC_TEXT_BEAM_CONVENTION; i < SC_TEXT_GEOMETRY; i++)
    gtk_editable_set_text (GTK_EDITABLE (self->texts[i]), "");
  options.poni.name = options.geometry = NULL;
  apply_with (self, options);
}

static void
poni_chosen (GtkWindow *window, GListModel *files)
{
  Sheet *self = sc_part_of (GTK_WIDGET (window));
  g_autoptr (GFile) file = g_list_model_get_item (files, 0);
  g_autoptr (GError) error = NULL;
  ScOpenOptions options = *sc_source_options (self->source);

  if (file == NULL || g_file_peek_path (file) == NULL)
    return;
  gtk_drop_down_set_selected (GTK_DROP_DOWN (self->poni_rows), SC_ROWS_UNSTATED);
  if (sc_open_options_take_geometry (&options, g_file_peek_path (file), &error))
    apply_with (self, options);
  else
    complain (self, error->message);
}

static void
choose_poni (Sheet *self)
{
  sc_choose_files (GTK_WINDOW (self->window), _ ("Load a .poni, .geom or .expt"),
                   sc_dataset_file (sc_source_dataset (self->source), 0),
                   GTK_FILE_CHOOSER_ACTION_OPEN, poni_chosen);
}

static GtkWidget *
add_entry (Sheet *self, GtkGrid *grid, int32_t row, const char *flag, const char *label,
           const char *text)
{
  g_autofree char *tooltip = g_strconcat ("--", flag, NULL);
  GtkWidget *entry =
      g_object_new (GTK_TYPE_ENTRY, "name", flag, "text", text, "hexpand", TRUE, NULL);

  sc_describe (entry, label, tooltip);
  GtkWidget *title = sc_label_new (label, NULL);

  g_object_bind_property (entry, "visible", title, "visible", G_BINDING_DEFAULT);
  gtk_grid_attach (grid, title, 0, row, 1, 1);
  gtk_grid_attach (grid, entry, 1, row, 1, 1);
  g_signal_connect_swapped (entry, "activate", G_CALLBACK (apply), self);
  return entry;
}

static GtkWidget *
button_new (Sheet *self, const char *label, const char *tooltip, GCallback clicked)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", label, "use-underline", TRUE,
                                    "tooltip-text", tooltip, NULL);

  g_signal_connect_swapped (button, "clicked", clicked, self);
  return button;
}

void
sc_show_overrides (GtkWindow *parent, ScSource *source)
{
  const ScOpenOptions *options = sc_source_options (source);

  if (sc_source_picture (source) == NULL || sc_present_sheet (parent, "overrides"))
    return;

  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "row-spacing", 6, "column-spacing", 12, NULL);
  GtkWidget *window = sc_sheet_new (parent, _ ("Geometry and Saturation"), GTK_WIDGET (grid));
  Sheet *self = sc_part_state (window, sizeof *self);
  int32_t row = 0;

  *self = (Sheet){
    .source = source,
    .document = sc_source_document (source),
    .window = window,
    .complaint = g_object_new (GTK_TYPE_LABEL, "name", "complaint", "wrap", TRUE, "xalign", 0.0,
                               "max-width-chars", 1, "visible", FALSE, "css-classes",
                               (const char *[]){ "error", NULL }, NULL),
    .poni_name = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                               "max-width-chars", 20, NULL),
    .poni_rows = gtk_drop_down_new_from_strings ((const char *[]){
        _ ("Rows as detected"), _ ("Rows from the first"), _ ("Rows from the last"), NULL }),
  };
  for (size_t i = 0; i < SC_N_OVERRIDES; i++)
    {
      const double value = sc_override_get (&sc_overrides[i], options);
      const ScNumberText number = sc_format_exact (value);

      self->entries[i] = add_entry (self, grid, row++, sc_overrides[i].flag,
                                    _ (sc_overrides[i].label), isnan (value) ? "" : number.text);
    }
  for (size_t i = SC_TEXT_CHANNEL; i < SC_TEXT_GEOMETRY; i++)
    {
      const ScTextOption *option = &sc_text_options[i];
      const char *text = sc_text_option_get (option, options);

      self->texts[i] =
          add_entry (self, grid, row++, option->flag, _ (option->label), text != NULL ? text : "");
      gtk_entry_set_placeholder_text (GTK_ENTRY (self->texts[i]), _ ("the file’s default"));
      gtk_widget_set_tooltip_text (self->texts[i], _ (option->help));
    }
  sc_describe (self->poni_rows, _ ("Row order"),
               _ ("The row that the calibration counts from (--poni-rows)"));

  GtkWidget *accept = button_new (self, _ ("_Apply"),
                                  _ ("Read the frames again with these values; no file is changed"),
                                  G_CALLBACK (apply));
  gtk_widget_add_css_class (accept, "suggested-action");
  gtk_grid_attach (grid,
                   button_new (self, _ ("_Load Geometry…"),
                               _ ("From pyFAI (--poni), or from CrystFEL or DIALS (--geometry)"),
                               G_CALLBACK (choose_poni)),
                   0, row, 1, 1);
  gtk_grid_attach (grid, self->poni_name, 1, row++, 1, 1);
  gtk_grid_attach (grid, self->poni_rows, 1, row++, 1, 1);
  gtk_grid_attach (grid, self->complaint, 0, row++, 2, 1);
  gtk_grid_attach (grid,
                   button_new (self, _ ("Use the _File’s Values"), _ ("Drop every correction"),
                               G_CALLBACK (reset)),
                   0, row, 1, 1);
  gtk_grid_attach (grid, accept, 1, row, 1, 1);

  sc_part_watch (window, source, "changed", G_CALLBACK (update), self);
  update (self);
  g_object_set (window, "name", "overrides", "modal", FALSE, NULL);
  gtk_window_present (GTK_WINDOW (window));
}
