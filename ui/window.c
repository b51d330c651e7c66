#include "window.h"

#include "bars/bars.h"
#include "controls/controls.h"
#include "core/number.h"
#include "desktop/desktop.h"
#include "event/event-parts.h"
#include "exchange/exchange.h"
#include "inspect/inspect.h"
#include "lists/lists.h"
#include "measure/measure-parts.h"
#include "pacing.h"
#include "parts.h"
#include "reading/reading.h"
#include "render/image-export.h"
#include "resources.h"
#include "survey/survey-pages.h"

struct _ScWindow
{
  AdwApplicationWindow parent;
  ScView *view;
  ScCanvas *canvas, *side_canvas; /* the second is only for events */
  GPtrArray *parts_for[2];        /* the widgets that only show for frames, and for events */
  uint32_t document;
  uint32_t titled_count;

  AdwWindowTitle *title;
  GtkSpinner *spinner;
  GtkWidget *opener, *layers, *main_menu;
  GtkPaned *panes;
  GtkWidget *error_bar, *error_label;
  GtkWidget *controls_panel;
  GtkBox *controls, *centre, *content;
  GtkNotebook *lists;
  AdwToastOverlay *toasts;
  GtkWidget *diagnosis;
  int pixel_page, measure_page, event_page;
};

G_DEFINE_FINAL_TYPE (ScWindow, sc_window, ADW_TYPE_APPLICATION_WINDOW)

ScView *
sc_window_view (ScWindow *self)
{
  return self->view;
}

ScCanvas *
sc_window_canvas (ScWindow *self)
{
  return gtk_widget_has_focus (GTK_WIDGET (self->side_canvas)) ? self->side_canvas : self->canvas;
}

void
sc_window_show_error (ScWindow *self, const char *message)
{
  sc_label_update (self->error_label, message);
  gtk_widget_set_visible (self->error_bar, TRUE);
}

void
sc_window_announce (ScWindow *self, const char *text)
{
  g_autofree char *markup = g_markup_escape_text (text, -1);

  adw_toast_overlay_add_toast (self->toasts,
                               g_object_new (ADW_TYPE_TOAST, "title", markup, "timeout", 2, NULL));
}

void
sc_window_copy (ScWindow *self, const char *text)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), text);
  sc_window_announce (self, _ ("Copied"));
}

static void
dismiss_error (ScWindow *self)
{
  gtk_widget_set_visible (self->error_bar, FALSE);
}

static void
set_titles (ScWindow *self, const char *path, const char *subtitle)
{
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *title = g_strdup_printf (_ ("%s – Spotcheck"), name);

  gtk_window_set_title (GTK_WINDOW (self), title);
  adw_window_title_set_title (self->title, name);
  adw_window_title_set_subtitle (self->title, subtitle);
}

/* All windows share these, since GTK 4.8 leaks the items of each menu that it parses. */
static GMenuModel *
shared_menu (const char *name)
{
  static GtkBuilder *menus;

  if (menus == NULL)
    menus = gtk_builder_new_from_resource ("/org/spotcheck/menus.ui");
  return G_MENU_MODEL (gtk_builder_get_object (menus, name));
}

static void
attach_menu (GtkWidget *button, const char *name)
{
  g_object_set (button, "menu-model", shared_menu (name), NULL);
}

static void
attach_open_menu (ScWindow *self)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  g_menu_append_section (menu, NULL, shared_menu ("open_menu"));
  g_menu_append_section (menu, NULL, sc_add_recent_files (self));
  g_object_set (self->opener, "menu-model", menu, NULL);
}

static void
suit_document (ScWindow *self, const ScEvent *event)
{
  attach_menu (self->layers, event != NULL ? "event_layers_menu" : "layers_menu");
  for (size_t kind = 0; kind < G_N_ELEMENTS (self->parts_for); kind++)
    for (guint i = 0; i < self->parts_for[kind]->len; i++)
      gtk_widget_set_visible (self->parts_for[kind]->pdata[i], kind == (event != NULL));
  sc_window_suit_actions (self, event != NULL);
  if (event == NULL)
    return;

  g_autofree char *subtitle = g_strdup_printf (
      ngettext ("A tracker event of %s point", "A tracker event of %s points", event->count),
      sc_format_count (event->count).text);

  dismiss_error (self);
  set_titles (self, event->path, subtitle);
}

static void
source_changed (ScWindow *self)
{
  ScSource *source = sc_view_source (self->view);
  const ScPicture *picture = sc_source_picture (source);
  const bool was_event = gtk_widget_get_visible (GTK_WIDGET (self->side_canvas));

  gtk_spinner_set_spinning (self->spinner, sc_source_is_loading (source));
  if (self->document != sc_source_document (source))
    {
      self->document = sc_source_document (source);
      suit_document (self, sc_source_event (source));
      sc_note_recent_file (sc_source_paths (source)[0]);
      if (was_event != (sc_source_event (source) != NULL))
        gtk_notebook_set_current_page (self->lists, was_event ? 0 : self->event_page);
    }
  const bool is_new = sc_is_news (self, "sc-titled", picture, (GDestroyNotify) sc_picture_unref);

  if (picture == NULL || (!is_new && sc_source_count (source) == self->titled_count))
    return;
  if (is_new)
    dismiss_error (self);
  self->titled_count = sc_source_count (source);

  g_autofree char *frames = sc_frame_title (picture->frame);
  g_autofree char *subtitle =
      g_strdup_printf (_ ("%s of %s · %u × %u"), frames, sc_format_count (self->titled_count).text,
                       picture->frame->width, picture->frame->height);

  set_titles (self, picture->frame->path, subtitle);
}

static void
ask_for_dataset (ScWindow *self, const char *path, const char *const *datasets)
{
  sc_show_dataset_chooser (GTK_WINDOW (self), sc_view_source (self->view), path, datasets);
}

void
sc_window_shrink (ScWindow *self, const char *path)
{
  sc_diagnosis_box_shrink (self->diagnosis, path);
}

static void
show_pixel (ScWindow *self)
{
  gtk_notebook_set_current_page (self->lists, self->pixel_page);
  gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
}

static void
tool_changed (ScWindow *self)
{
  const ScTool tool = sc_view_tool (self->view);

  if (tool == SC_TOOL_LINE || tool == SC_TOOL_AREA || tool == SC_TOOL_RING)
    gtk_notebook_set_current_page (self->lists, self->measure_page);
  gtk_widget_grab_focus (GTK_WIDGET (self->canvas));
}

static void
add_panel_action (ScWindow *self, const char *name, GtkWidget *panel)
{
  g_autoptr (GPropertyAction) action = g_property_action_new (name, panel, "visible");

  g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (action));
}

static GtkWidget *
only_for (ScWindow *self, bool events, GtkWidget *part)
{
  g_ptr_array_add (self->parts_for[events], part);
  gtk_widget_set_visible (part, !events);
  return part;
}

static int
add_page (ScWindow *self, bool for_events, const char *title, GtkWidget *page)
{
  return gtk_notebook_append_page (self->lists, only_for (self, for_events, page),
                                   gtk_label_new (title));
}

static void
add_pages (ScWindow *self)
{
  ScView *view = self->view;

  self->diagnosis = sc_diagnosis_box_new (view);
  add_page (self, false, _ ("Differences"),
            sc_box_new (GTK_ORIENTATION_VERTICAL, 0, self->diagnosis,
                        sc_differences_page_new (view), NULL));
  add_page (self, false, _ ("Spots"), sc_spots_page_new (view));
  self->pixel_page = add_page (self, false, _ ("Pixel"), sc_pixel_page_new (view));
  add_page (self, false, _ ("Waves"), sc_waves_page_new (view));
  self->measure_page = add_page (self, false, _ ("Measure"), sc_measure_page_new (view));
  add_page (self, false, _ ("Header"), sc_header_page_new (view));
  self->event_page = add_page (self, true, _ ("Differences"), sc_seed_differences_page_new (view));
  add_page (self, true, _ ("Seeds"), sc_seeds_page_new (view));
  add_page (self, true, _ ("Grid"), sc_grid_page_new (view));
  add_page (self, true, _ ("Fits"), sc_fits_page_new (view));
}

static void
add_parts (ScWindow *self)
{
  ScView *view = self->view;

  self->canvas = SC_CANVAS (sc_canvas_new (view, SC_PLANE_XY));
  self->side_canvas = SC_CANVAS (only_for (self, true, sc_canvas_new (view, SC_PLANE_RZ)));

  GtkOverlay *stage = g_object_new (GTK_TYPE_OVERLAY, "child", self->canvas, NULL);

  gtk_overlay_add_overlay (stage, sc_magnifier_new (view));
  self->toasts = g_object_new (
      ADW_TYPE_TOAST_OVERLAY, "child",
      g_object_new (GTK_TYPE_PANED, "orientation", GTK_ORIENTATION_VERTICAL, "start-child", stage,
                    "end-child", self->side_canvas, "resize-end-child", FALSE, "shrink-start-child",
                    FALSE, "shrink-end-child", FALSE, NULL),
      NULL);
  sc_box_append (GTK_WIDGET (self->controls), sc_finder_panel_new (view, sc_add_presets (self)),
                 sc_sides_panel_new (view), only_for (self, false, sc_contrast_panel_new (view)),
                 only_for (self, false, sc_mask_panel_new (view)), NULL);
  sc_box_append (
      GTK_WIDGET (self->centre), sc_verdict_bar_new (view),
      only_for (self, false, g_object_new (ADW_TYPE_BIN, "child", sc_notes_bar_new (view), NULL)),
      self->toasts, sc_legend_new (view), sc_scrubber_new (view), NULL);
  gtk_box_append (self->content, sc_status_bar_new (view, self->canvas));
  add_pages (self);
}

/* The parts borrow the view, so it goes only after they have. */
static void
sc_window_finalize (GObject *object)
{
  g_clear_object (&SC_WINDOW (object)->view);
  g_ptr_array_unref (SC_WINDOW (object)->parts_for[0]);
  g_ptr_array_unref (SC_WINDOW (object)->parts_for[1]);
  G_OBJECT_CLASS (sc_window_parent_class)->finalize (object);
}

static void
sc_window_dispose (GObject *object)
{
  g_auto (GStrv) actions = g_action_group_list_actions (G_ACTION_GROUP (object));

  if (SC_WINDOW (object)->view != NULL)
    sc_view_stop (SC_WINDOW (object)->view);
  /* GTK may keep the actions after the window, and they would keep the frame. */
  for (char **name = actions; *name != NULL; name++)
    g_action_map_remove_action (G_ACTION_MAP (object), *name);
  gtk_widget_dispose_template (GTK_WIDGET (object), SC_TYPE_WINDOW);
  G_OBJECT_CLASS (sc_window_parent_class)->dispose (object);
}

static void
load_style (void)
{
  g_autoptr (GtkCssProvider) style = gtk_css_provider_new ();

  gtk_icon_theme_add_resource_path (gtk_icon_theme_get_for_display (gdk_display_get_default ()),
                                    "/org/spotcheck/icons");
  gtk_window_set_default_icon_name (SC_APP_ID);
  gtk_css_provider_load_from_resource (style, "/org/spotcheck/style.css");
  gtk_style_context_add_provider_for_display (gdk_display_get_default (),
                                              GTK_STYLE_PROVIDER (style),
                                              GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
}

static void
sc_window_class_init (ScWindowClass *klass)
{
  GtkWidgetClass *widgets = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sc_window_dispose;
  G_OBJECT_CLASS (klass)->finalize = sc_window_finalize;
  g_resources_register (sc_get_resource ());
  load_style ();
  gtk_widget_class_set_template_from_resource (widgets, "/org/spotcheck/window.ui");
  gtk_widget_class_bind_template_child (widgets, ScWindow, title);
  gtk_widget_class_bind_template_child (widgets, ScWindow, spinner);
  gtk_widget_class_bind_template_child (widgets, ScWindow, opener);
  gtk_widget_class_bind_template_child (widgets, ScWindow, layers);
  gtk_widget_class_bind_template_child (widgets, ScWindow, main_menu);
  gtk_widget_class_bind_template_child (widgets, ScWindow, panes);
  gtk_widget_class_bind_template_child (widgets, ScWindow, error_bar);
  gtk_widget_class_bind_template_child (widgets, ScWindow, error_label);
  gtk_widget_class_bind_template_child (widgets, ScWindow, controls_panel);
  gtk_widget_class_bind_template_child (widgets, ScWindow, controls);
  gtk_widget_class_bind_template_child (widgets, ScWindow, centre);
  gtk_widget_class_bind_template_child (widgets, ScWindow, content);
  gtk_widget_class_bind_template_child (widgets, ScWindow, lists);
  gtk_widget_class_bind_template_callback (widgets, dismiss_error);
}

static void
sc_window_init (ScWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->parts_for[0] = g_ptr_array_new ();
  self->parts_for[1] = g_ptr_array_new ();
}

/* The lists' width can only be set once the window has its own. */
static gboolean
place_divider (GtkWidget *panes, G_GNUC_UNUSED GdkFrameClock *clock, void *lists_width)
{
  if (gtk_widget_get_width (panes) == 0)
    return G_SOURCE_CONTINUE;
  gtk_paned_set_position (GTK_PANED (panes),
                          gtk_widget_get_width (panes) - GPOINTER_TO_INT (lists_width) - 1);
  return G_SOURCE_REMOVE;
}

void
sc_window_set_sizes (ScWindow *self, int32_t width, int32_t height, int32_t lists_width)
{
  g_autoptr (GdkMonitor) monitor = g_list_model_get_item (
      gdk_display_get_monitors (gtk_widget_get_display (GTK_WIDGET (self))), 0);
  GdkRectangle screen = { 0, 0, 1600, 1000 };

  if (monitor != NULL)
    gdk_monitor_get_geometry (monitor, &screen);
  gtk_window_set_default_size (
      GTK_WINDOW (self), width > 0 ? MIN (width, screen.width) : MIN (screen.width - 20, 1580),
      height > 0 ? MIN (height, screen.height) : MIN (screen.height - 50, 1000));
  if (lists_width > 0)
    gtk_widget_add_tick_callback (GTK_WIDGET (self->panes), place_divider,
                                  GINT_TO_POINTER (lists_width),
                                  NULL); /* NOLINT(performance-no-int-to-ptr) */
}

int32_t
sc_window_lists_width (ScWindow *self)
{
  return gtk_widget_get_width (GTK_WIDGET (self->lists));
}

void
sc_window_welcome (ScWindow *self)
{
  GtkWidget *bar = sc_welcome_bar_new (self->view);

  if (bar != NULL)
    gtk_box_insert_child_after (self->content, bar, self->error_bar);
}

ScWindow *
sc_window_new (GtkApplication *application, ScPipeline *pipeline)
{
  ScWindow *self = g_object_new (SC_TYPE_WINDOW, "application", application, NULL);
  ScSource *source = sc_pipeline_source (pipeline);

  /* A new frame dismisses the last error, and must do so before the view can raise one about it. */
  g_signal_connect_object (pipeline, "changed", G_CALLBACK (source_changed), self,
                           G_CONNECT_SWAPPED);
  self->view = sc_view_new (pipeline);
  add_parts (self);
  sc_window_add_actions (self);
  add_panel_action (self, "show-controls", self->controls_panel);
  add_panel_action (self, "show-lists", GTK_WIDGET (self->lists));
  sc_describe_split_button (self->opener, _ ("Open"));
  sc_describe (GTK_WIDGET (self->lists), _ ("Lists"), NULL);
  sc_describe (self->layers, _ ("Layers"), NULL);
  attach_menu (self->main_menu, "main_menu");
  attach_menu (self->layers, "layers_menu");
  attach_open_menu (self);
  sc_window_set_sizes (self, 0, 0, 0);
  sc_pace_frames (GTK_WIDGET (self), pipeline);
  gtk_window_set_focus (GTK_WINDOW (self), GTK_WIDGET (self->canvas));

  g_signal_connect_object (source, "failed", G_CALLBACK (sc_window_show_error), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (source, "ambiguous", G_CALLBACK (ask_for_dataset), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->view, "notify::tool", G_CALLBACK (tool_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->view, "inspect", G_CALLBACK (show_pixel), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->view, "failed", G_CALLBACK (sc_window_show_error), self,
                           G_CONNECT_SWAPPED);
  source_changed (self);
  return self;
}
