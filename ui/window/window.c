#include "compare/compare-parts.h"
#include "core/number.h"
#include "event/event.h"
#include "files/files.h"
#include "inspect/inspect.h"
#include "live/live.h"
#include "render/image-export.h"
#include "resources.h"
#include "scan/scan.h"
#include "tune/tune.h"
#include "widgets/page.h"
#include "window/pacing.h"
#include "window/window-parts.h"

#define TOAST_SECONDS 4

struct _ScWindow
{
  AdwApplicationWindow parent;
  ScModels *models;
  GtkWidget *stage, *notices, *timeline, *live_bar;
  uint32_t document, titled_count;

  GtkWidget *file_name, *file_facts, *views, *opener, *tools, *exports, *main_menu, *sidebar,
      *sidebar_holder, *page_bar, *page_title;
  GtkSpinner *spinner;
  GtkPaned *panes;
  GtkBox *centre;
  GtkOverlay *floor;
  GtkStack *screens, *headlines, *pages;
  AdwToastOverlay *toasts;
};

/* A page is made when it is first shown. */
typedef GType (*PageType) (void);

static const struct
{
  PageType headline, page;
} views[] = {
  [SC_VIEW_COMPARE] = { sc_verdict_bar_get_type, sc_compare_page_get_type },
  [SC_VIEW_INSPECT] = { sc_inspect_headline_get_type, sc_inspect_page_get_type },
  [SC_VIEW_TUNE] = { sc_tune_headline_get_type, sc_tune_page_get_type },
};

static const struct
{
  const char *title;
  PageType page;
} tool_pages[] = {
  [SC_PAGE_SPOTS] = { N_ ("Spots"), sc_lists_page_get_type },
  [SC_PAGE_SCAN] = { N_ ("Scan"), sc_scan_page_get_type },
  [SC_PAGE_MASK] = { N_ ("Mask"), sc_mask_page_get_type },
  [SC_PAGE_MEASURE] = { N_ ("Measure"), sc_profiles_page_get_type },
  [SC_PAGE_CENTRE] = { N_ ("Beam Centre"), sc_centre_page_get_type },
  [SC_PAGE_DRIFT] = { N_ ("Drift"), sc_drift_page_get_type },
  [SC_PAGE_BINNING] = { N_ ("Binning"), sc_binning_page_get_type },
};

static ScModels *
get_models (ScShell *shell)
{
  return ((ScWindow *) shell)->models;
}

static ScCanvas *
get_canvas (ScShell *shell)
{
  return sc_stage_canvas (((ScWindow *) shell)->stage);
}

static void
announce (ScShell *shell, const char *text)
{
  g_autofree char *markup = g_markup_escape_text (text, -1);

  adw_toast_overlay_add_toast (((ScWindow *) shell)->toasts,
                               g_object_new (ADW_TYPE_TOAST, "title", markup, "timeout",
                                             TOAST_SECONDS, "priority", ADW_TOAST_PRIORITY_HIGH,
                                             NULL));
}

static void
shell_init (ScShellInterface *shell)
{
  shell->models = get_models;
  shell->canvas = get_canvas;
  shell->announce = announce;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (ScWindow, sc_window, ADW_TYPE_APPLICATION_WINDOW,
                               G_IMPLEMENT_INTERFACE (SC_TYPE_SHELL, shell_init))

/* All windows share these, since GTK 4.8 leaks the items of each menu that it parses. */
static GMenuModel *
shared_menu (const char *name)
{
  static GtkBuilder *menus;

  if (menus == NULL)
    menus = gtk_builder_new_from_resource ("/org/spotcheck/window/menus.ui");
  return G_MENU_MODEL (gtk_builder_get_object (menus, name));
}

static GMenuModel *
recent_files (ScWindow *self)
{
  return g_object_get_data (G_OBJECT (self), "sc-recent");
}

/* Returns the page if it is new. */
static GtkWidget *
show_page (ScWindow *self, GtkStack *stack, PageType type)
{
  const char *name = g_type_name (type ());
  GtkWidget *page = gtk_stack_get_child_by_name (stack, name) == NULL
                        ? sc_page_new (type (), self->models)
                        : NULL;

  if (page != NULL)
    gtk_stack_add_named (stack, page, name);
  gtk_stack_set_visible_child_name (stack, name);
  return page;
}

static void
show_pages (ScWindow *self)
{
  ScSource *source = self->models->source;
  const ScViewKind view = sc_setup_view (self->models->setup);
  const ScPageKind kind = sc_display_page (self->models->display);
  const bool is_event = sc_source_event (source) != NULL;
  const bool is_empty = sc_source_paths (source) == NULL && !sc_source_is_loading (source)
                        && !sc_source_is_following (source);
  GtkWidget *const working_parts[] = { self->views, self->tools, self->exports,
                                       GTK_WIDGET (self->headlines), GTK_WIDGET (self->pages) };
  GtkWidget *start =
      show_page (self, self->screens, is_empty ? sc_start_page_get_type : sc_canvas_stage_get_type);

  for (size_t i = 0; i < G_N_ELEMENTS (working_parts); i++)
    gtk_widget_set_visible (working_parts[i], !is_empty);
  gtk_widget_set_visible (self->sidebar_holder,
                          !is_empty && gtk_widget_get_visible (self->sidebar));
  gtk_widget_set_visible (self->timeline, !is_empty && !is_event && !sc_source_is_live (source));
  if (sc_source_receiver (source) != NULL && self->live_bar == NULL)
    {
      self->live_bar = sc_page_new (sc_live_bar_get_type (), self->models);
      gtk_box_append (self->centre, self->live_bar);
    }
  if (self->live_bar != NULL)
    gtk_widget_set_visible (self->live_bar, sc_source_receiver (source) != NULL);
  gtk_widget_set_sensitive (self->views, !is_event);
  gtk_widget_set_sensitive (self->tools, !is_event);
  if (start != NULL)
    sc_start_page_offer (start, recent_files (self), shared_menu ("demos"));
  if (is_empty)
    return;
  show_page (self, self->headlines, views[view].headline);
  gtk_widget_set_visible (self->page_bar, kind != SC_PAGE_OF_VIEW);
  if (kind == SC_PAGE_OF_VIEW)
    {
      show_page (self, self->pages, is_event ? sc_event_page_get_type : views[view].page);
      return;
    }
  sc_label_update (self->page_title, _ (tool_pages[kind].title));
  show_page (self, self->pages, tool_pages[kind].page);
}

static void
page_chosen (ScWindow *self)
{
  if (sc_display_page (self->models->display) != SC_PAGE_OF_VIEW)
    gtk_widget_set_visible (self->sidebar, TRUE);
  show_pages (self);
}

static void
set_titles (ScWindow *self, const char *path, const char *facts)
{
  g_autofree char *name =
      sc_is_live_address (path) ? g_strdup (path) : g_filename_display_basename (path);
  g_autofree char *title = g_strdup_printf (_ ("%s – Spotcheck"), name);

  gtk_window_set_title (GTK_WINDOW (self), title);
  sc_label_update (self->file_name, name);
  sc_label_update (self->file_facts, facts);
}

static void
source_changed (ScWindow *self)
{
  ScSource *source = self->models->source;
  const ScPicture *picture = sc_source_picture (source);
  const ScEvent *event = sc_source_event (source);
  const ScLiveImage *image = sc_source_live_image (source);
  const bool is_new = sc_is_news (self, "sc-titled", picture, (GDestroyNotify) sc_picture_unref);
  g_autofree char *facts = NULL;

  gtk_spinner_set_spinning (self->spinner, sc_source_is_loading (source)
                                               && !sc_playback_is_playing (self->models->playback));
  if (self->document != sc_source_document (source) && sc_source_paths (source) != NULL)
    sc_note_recent_file (sc_source_paths (source)[0]);
  self->document = sc_source_document (source);
  show_pages (self);
  if (event != NULL)
    facts = g_strdup_printf (
        ngettext ("A tracker event of %s point", "A tracker event of %s points", event->count),
        sc_format_count (event->count).text);
  else if (picture == NULL && sc_source_receiver (source) != NULL)
    set_titles (self, sc_source_paths (source)[0], "");
  else if (is_new && picture != NULL && image != NULL)
    facts = g_strdup_printf (_ ("Series %s, image %s · %u × %u"),
                             sc_format_figure (image->series->number).text,
                             sc_format_count (image->id + 1).text, sc_stored_width (picture->frame),
                             sc_stored_height (picture->frame));
  else if (picture != NULL && image == NULL
           && (is_new || sc_source_count (source) != self->titled_count))
    {
      g_autofree char *frames = sc_frame_title (picture->frame);

      self->titled_count = sc_source_count (source);
      facts = g_strdup_printf (_ ("%s of %s · %u × %u"), frames,
                               sc_format_count (self->titled_count).text,
                               sc_stored_width (picture->frame), sc_stored_height (picture->frame));
    }
  if (facts != NULL)
    set_titles (self, event != NULL ? event->path : picture->frame->path, facts);
}

static void
ask_for_dataset (ScWindow *self, const char *path, const char *const *datasets)
{
  sc_show_dataset_chooser (GTK_WINDOW (self), self->models->source, path, datasets);
}

static void
focus_image (ScWindow *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (get_canvas (SC_SHELL (self))));
}

/* The parts borrow the models, so those go only after they have. */
static void
sc_window_finalize (GObject *object)
{
  g_clear_object (&SC_WINDOW (object)->models);
  G_OBJECT_CLASS (sc_window_parent_class)->finalize (object);
}

static void
sc_window_dispose (GObject *object)
{
  g_auto (GStrv) actions = g_action_group_list_actions (G_ACTION_GROUP (object));

  sc_playback_stop (SC_WINDOW (object)->models->playback);

  /* GTK may keep the actions after the window, and they would keep the frame. */
  for (char **name = actions; *name != NULL; name++)
    g_action_map_remove_action (G_ACTION_MAP (object), *name);
  if (SC_WINDOW (object)->sidebar != NULL)
    g_signal_handlers_disconnect_by_data (SC_WINDOW (object)->sidebar, object);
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
  gtk_widget_class_set_template_from_resource (widgets, "/org/spotcheck/window/window.ui");
  gtk_widget_class_bind_template_child (widgets, ScWindow, file_name);
  gtk_widget_class_bind_template_child (widgets, ScWindow, file_facts);
  gtk_widget_class_bind_template_child (widgets, ScWindow, views);
  gtk_widget_class_bind_template_child (widgets, ScWindow, opener);
  gtk_widget_class_bind_template_child (widgets, ScWindow, tools);
  gtk_widget_class_bind_template_child (widgets, ScWindow, exports);
  gtk_widget_class_bind_template_child (widgets, ScWindow, main_menu);
  gtk_widget_class_bind_template_child (widgets, ScWindow, sidebar);
  gtk_widget_class_bind_template_child (widgets, ScWindow, sidebar_holder);
  gtk_widget_class_bind_template_child (widgets, ScWindow, page_bar);
  gtk_widget_class_bind_template_child (widgets, ScWindow, page_title);
  gtk_widget_class_bind_template_child (widgets, ScWindow, spinner);
  gtk_widget_class_bind_template_child (widgets, ScWindow, panes);
  gtk_widget_class_bind_template_child (widgets, ScWindow, centre);
  gtk_widget_class_bind_template_child (widgets, ScWindow, floor);
  gtk_widget_class_bind_template_child (widgets, ScWindow, screens);
  gtk_widget_class_bind_template_child (widgets, ScWindow, headlines);
  gtk_widget_class_bind_template_child (widgets, ScWindow, pages);
  gtk_widget_class_bind_template_child (widgets, ScWindow, toasts);
}

static void
sc_window_init (ScWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

/* The sidebar's width can only be set once the window has its own. */
static gboolean
place_divider (GtkWidget *panes, G_GNUC_UNUSED GdkFrameClock *clock, void *sidebar_width)
{
  if (gtk_widget_get_width (panes) == 0)
    return G_SOURCE_CONTINUE;
  gtk_paned_set_position (GTK_PANED (panes),
                          gtk_widget_get_width (panes) - GPOINTER_TO_INT (sidebar_width) - 1);
  return G_SOURCE_REMOVE;
}

void
sc_window_set_sizes (ScWindow *self, int32_t width, int32_t height, int32_t sidebar_width)
{
  g_autoptr (GdkMonitor) monitor = g_list_model_get_item (
      gdk_display_get_monitors (gtk_widget_get_display (GTK_WIDGET (self))), 0);
  GdkRectangle screen = { 0, 0, 1600, 1000 };

  if (monitor != NULL)
    gdk_monitor_get_geometry (monitor, &screen);
  gtk_window_set_default_size (
      GTK_WINDOW (self), width > 0 ? MIN (width, screen.width) : MIN (screen.width - 20, 1580),
      height > 0 ? MIN (height, screen.height) : MIN (screen.height - 50, 1000));
  if (sidebar_width > 0)
    gtk_widget_add_tick_callback (GTK_WIDGET (self->panes), place_divider,
                                  GINT_TO_POINTER (sidebar_width),
                                  NULL); /* NOLINT(performance-no-int-to-ptr) */
}

int32_t
sc_window_sidebar_width (ScWindow *self)
{
  return gtk_widget_get_visible (self->sidebar_holder) ? gtk_widget_get_width (self->sidebar) : 0;
}

void
sc_window_welcome (ScWindow *self)
{
  sc_notices_welcome (self->notices);
}

static void
add_menus (ScWindow *self)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  g_menu_append_section (menu, NULL, shared_menu ("open"));
  g_menu_append_submenu (menu, _ ("Open a Demo"), shared_menu ("demos"));
  g_menu_append_section (menu, NULL, sc_add_recent_files (SC_SHELL (self)));
  g_object_set (self->opener, "menu-model", menu, NULL);
  g_object_set (self->tools, "menu-model", shared_menu ("tools"), NULL);
  g_object_set (self->exports, "menu-model", shared_menu ("export"), NULL);
  g_object_set (self->main_menu, "menu-model", shared_menu ("main"), NULL);
  sc_describe_split_button (self->opener, _ ("Open"));
}

static void
watch (ScWindow *self, void *instance, const char *signal, GCallback callback)
{
  g_signal_connect_object (instance, signal, callback, self, G_CONNECT_SWAPPED);
}

ScShell *
sc_window_new (GtkApplication *application, ScPipeline *pipeline)
{
  ScWindow *self = g_object_new (SC_TYPE_WINDOW, "application", application, NULL);
  ScModels *models = sc_models_new (pipeline);
  g_autoptr (GPropertyAction) folding =
      g_property_action_new ("show-sidebar", self->sidebar, "visible");

  self->models = models;

  sc_add_window_actions (SC_SHELL (self));
  self->stage = show_page (self, self->screens, sc_canvas_stage_get_type);
  self->notices = sc_page_new (sc_notices_get_type (), models);
  self->timeline = sc_page_new (sc_timeline_get_type (), models);
  gtk_overlay_add_overlay (self->floor, self->notices);
  gtk_box_append (self->centre, self->timeline);
  g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (folding));
  add_menus (self);
  sc_window_set_sizes (self, 0, 0, 0);
  sc_pace_frames (GTK_WIDGET (self), pipeline);
  gtk_window_set_focus (GTK_WINDOW (self), GTK_WIDGET (get_canvas (SC_SHELL (self))));
  watch (self, models->source, "changed", G_CALLBACK (source_changed));
  watch (self, models->source, "ambiguous", G_CALLBACK (ask_for_dataset));
  watch (self, models->setup, "changed", G_CALLBACK (show_pages));
  watch (self, models->display, "notify::page", G_CALLBACK (page_chosen));
  watch (self, models->editor, "notify::tool", G_CALLBACK (focus_image));
  watch (self, self->sidebar, "notify::visible", G_CALLBACK (show_pages));

  /* The pages wait for the view to be chosen. */
  g_signal_connect (self, "realize", G_CALLBACK (source_changed), NULL);
  return SC_SHELL (self);
}
