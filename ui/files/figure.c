/* A figure of the image, with a preview; and the export of plots. */
#include "files/files.h"
#include "io/output.h"
#include "widgets/page.h"
#include "widgets/plot.h"

#define PREVIEW_MARGIN 6

typedef struct
{
  ScPage parent;
  ScShell *window;
} ScFigurePage;

static const char sheet_key[] = "sc-figure";

static bool
is_on (ScFigurePage *self, const char *id)
{
  return gtk_check_button_get_active (sc_child (self, id));
}

/* What only helps to work with the image is left out. It lasts until the main loop runs again. */
static ScImageExport
figure_of (ScShell *window)
{
  ScModels *models = sc_shell_models (window);
  ScFigurePage *self = g_object_get_data (G_OBJECT (window), sheet_key);
  ScImageExport figure = { sc_models_scene (models), sc_canvas_viewport (sc_shell_canvas (window)),
                           sc_models_mode (models) == SC_MODE_SPLIT, .scale = 2 };

  figure.scene.draft.count = figure.scene.gripped.count = 0;
  figure.scene.selected = (ScPoint){ NAN, NAN };
  if (self == NULL || figure.scene.picture == NULL)
    return figure;
  if (is_on (self, "figure-crop"))
    sc_image_export_crop (&figure);

  const double factor = gtk_spin_button_get_value (sc_child (self, "figure-size"))
                        / MAX (figure.view.width, figure.view.height);

  figure.view = (ScViewport){ figure.view.zoom * factor,
                              figure.view.centre,
                              (int32_t) fmax (round (figure.view.width * factor), 1),
                              (int32_t) fmax (round (figure.view.height * factor), 1),
                              NULL,
                              NULL };
  figure.scale = gtk_spin_button_get_value_as_int (sc_child (self, "figure-scale"));
  figure.lacks_caption = !is_on (self, "figure-caption");
  figure.lacks_legend = !is_on (self, "figure-legend");
  figure.has_scale_bar = is_on (self, "figure-scale-bar");
  return figure;
}

static GBytes *
make_figure (ScShell *window, ScImageFormat format, GError **error)
{
  const ScImageExport figure = figure_of (window);

  if (figure.scene.picture != NULL)
    return sc_image_export_make (&figure, format, error);
  sc_fail (error, SC_ERROR_ARGUMENT, _ ("Nothing was saved: no frame is open"));
  return NULL;
}

static void
draw_preview (G_GNUC_UNUSED GtkDrawingArea *area, cairo_t *cr, int room_x, int room_y, void *data)
{
  ScImageExport figure = figure_of (((ScFigurePage *) data)->window);
  int32_t width = 0, height = 0;

  if (figure.scene.picture == NULL)
    return;
  figure.scale = 1;
  sc_image_export_size (&figure, &width, &height);

  const double zoom = fmin (
      fmin ((room_x - 2.0 * PREVIEW_MARGIN) / width, (room_y - 2.0 * PREVIEW_MARGIN) / height), 1);

  cairo_translate (cr, round ((room_x - zoom * width) / 2), round ((room_y - zoom * height) / 2));
  cairo_scale (cr, zoom, zoom);
  cairo_rectangle (cr, 0, 0, width, height);
  cairo_clip (cr);
  sc_set_colour (cr, 0xffffff, 1);
  cairo_paint (cr);
  sc_image_export_draw (&figure, cr);
}

static void
update (ScFigurePage *self)
{
  const ScImageExport figure = figure_of (self->window);
  int32_t width = 0, height = 0;

  if (figure.scene.picture != NULL)
    sc_image_export_size (&figure, &width, &height);

  g_autofree char *text =
      g_strdup_printf (_ ("%d × %d pixels as PNG"), width * figure.scale, height * figure.scale);

  sc_label_update (sc_child (self, "figure-pixels"), text);
  gtk_widget_queue_draw (sc_child (self, "figure-preview"));
}

static void
copy (ScFigurePage *self)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) png = make_figure (self->window, SC_IMAGE_PNG, &error);
  g_autoptr (GdkTexture) texture = png != NULL ? gdk_texture_new_from_bytes (png, &error) : NULL;

  if (texture != NULL)
    {
      gdk_clipboard_set_texture (gtk_widget_get_clipboard (GTK_WIDGET (self->window)), texture);
      sc_shell_announce (self->window, _ ("Copied"));
    }
  else
    sc_shell_show_error (self->window, error->message);
  gtk_window_close (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))));
}

static void
save (ScFigurePage *self)
{
  gtk_window_close (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))));
  g_action_group_activate_action (G_ACTION_GROUP (self->window), "export-picture", NULL);
}

static void
start (ScFigurePage *self, ScModels *models)
{
  static const char *const switches[] = { "figure-crop", "figure-caption", "figure-legend",
                                          "figure-scale-bar" };

  for (size_t i = 0; i < G_N_ELEMENTS (switches); i++)
    sc_page_watch (self, sc_child (self, switches[i]), "toggled", G_CALLBACK (update));
  sc_page_watch (self, sc_child (self, "figure-size"), "value-changed", G_CALLBACK (update));
  sc_page_watch (self, sc_child (self, "figure-scale"), "value-changed", G_CALLBACK (update));
  sc_page_watch (self, sc_child (self, "figure-copy"), "clicked", G_CALLBACK (copy));
  sc_page_watch (self, sc_child (self, "figure-save"), "clicked", G_CALLBACK (save));
  gtk_drawing_area_set_draw_func (sc_child (self, "figure-preview"), draw_preview, self, NULL);
  sc_page_follow (self, models, G_CALLBACK (update));
}

SC_DEFINE_PAGE (ScFigurePage, sc_figure_page, "files/figure.ui")

static void
forget_sheet (ScShell *window)
{
  g_object_set_data (G_OBJECT (window), sheet_key, NULL);
}

/* Closing only hides it, so that its choices stay for saving, and for the next figure. */
static void
show_sheet (ScShell *window)
{
  if (sc_present_sheet (GTK_WINDOW (window), "figure"))
    return;

  GtkWidget *page = sc_page_new (sc_figure_page_get_type (), sc_shell_models (window));
  GtkWidget *sheet = sc_sheet_new (GTK_WINDOW (window), _ ("Figure"), page);

  ((ScFigurePage *) page)->window = window;
  g_object_set_data (G_OBJECT (window), sheet_key, page);
  sc_part_watch (GTK_WIDGET (window), sheet, "unrealize", G_CALLBACK (forget_sheet), window);
  g_object_set (sheet, "name", "figure", "hide-on-close", TRUE, "default-width", 860,
                "default-height", 600, NULL);
  gtk_window_present (GTK_WINDOW (sheet));
}

static bool
write_bytes (ScFileJob *job, GError **error)
{
  return sc_save (job->path, job->kind, job->data, error);
}

/* Takes @content, or if that is NULL shows @error. */
static void
send (ScShell *window, const char *path, ScFileKind kind, GBytes *content, const GError *error)
{
  if (content != NULL)
    sc_queue_file_job (window, (ScFileJob){ .work = write_bytes,
                                            .done = sc_announce_saved,
                                            .path = (char *) path,
                                            .kind = kind,
                                            .data = content,
                                            .free_data = (GDestroyNotify) g_bytes_unref });
  else
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): no content is an error. */
    sc_shell_show_error (window, error->message);
}

static void
export_picture (ScShell *window, const char *path)
{
  ScImageFormat format = SC_IMAGE_PNG;
  g_autoptr (GError) error = NULL;
  GBytes *content =
      sc_image_format (NULL, path, &format, &error) ? make_figure (window, format, &error) : NULL;

  send (window, path, SC_FILE_PICTURE, content, error);
}

static void
export_plot (ScShell *window, const char *path)
{
  GtkWidget *plot = sc_chosen_plot (GTK_WINDOW (window));
  g_autofree char *lower = g_ascii_strdown (path, -1);
  const bool is_table = g_str_has_suffix (lower, ".csv");
  ScImageFormat format = SC_IMAGE_PNG;
  g_autoptr (GError) error = NULL;
  GBytes *content = NULL;

  if (plot == NULL)
    return;
  if (is_table)
    content = sc_plot_numbers (plot);
  else if (sc_image_format (NULL, path, &format, &error))
    content = sc_plot_picture (plot, format, &error);
  send (window, path, is_table ? SC_FILE_PLOT : SC_FILE_PICTURE, content, error);
}

void
sc_add_figure_actions (ScShell *window)
{
  static const ScFileAction files[] = {
    { "export-picture", N_ ("Export a Picture as PNG, SVG or PDF"), "figure.png", export_picture },
    { "export-plot", N_ ("Export the Plot as PNG, SVG, PDF or CSV"), "plot.png", export_plot },
  };

  sc_add_file_actions (window, files, G_N_ELEMENTS (files));
  sc_shell_add_action (window, "figure", NULL, G_CALLBACK (show_sheet));
}
