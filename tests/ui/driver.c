#include "ui/driver.h"

#include "files/files.h"
#include "pipeline/worker.h"

ScShell *window;
bool waits_for_workers;

static GtkApplication *application;

bool
driver_init (void)
{
  /* What GTK says of the desktop (a missing portal or icon theme) is not our failure. */
  g_log_set_always_fatal (G_LOG_LEVEL_ERROR | G_LOG_LEVEL_CRITICAL);
  if (!gtk_init_check ())
    return false;
  application = GTK_APPLICATION (adw_application_new (NULL, G_APPLICATION_NON_UNIQUE));
  return g_application_register (G_APPLICATION (application), NULL, NULL);
}

static void
skip_all (void)
{
  g_test_skip ("no display");
}

int
skip_without_display (const char *path)
{
  g_test_add_func (path, skip_all);
  return g_test_run ();
}

void
wait_a_turn (int turns, const char *condition)
{
  if (turns > 30000)
    g_error ("waited in vain for %s", condition);
  while (g_main_context_iteration (NULL, FALSE))
    {
    }
  g_usleep (2000);
}

static gboolean
count_frame (G_GNUC_UNUSED GtkWidget *widget, G_GNUC_UNUSED GdkFrameClock *clock, void *frames)
{
  return ++*(int *) frames < 3;
}

static bool
do_nothing (G_GNUC_UNUSED ScFileJob *job, G_GNUC_UNUSED GError **error)
{
  return true;
}

static void
come_back (G_GNUC_UNUSED ScShell *own, ScFileJob *job)
{
  *(bool *) job->data = true;
}

/* File jobs are done in order, and one may send another. */
static void
finish_file_jobs (void)
{
  for (int round = 0; round < 2; round++)
    {
      bool is_back = false;

      sc_queue_file_job (window,
                         (ScFileJob){ .work = do_nothing, .done = come_back, .data = &is_back });
      WAIT_FOR (is_back);
    }
}

void
settle (void)
{
  int frames = 0;

  finish_file_jobs ();

  WAIT_FOR (!sc_pipeline_is_busy (models ()->pipeline)
            && (!waits_for_workers || !sc_workers_owe_answers ()));
  gtk_widget_add_tick_callback (GTK_WIDGET (window), count_frame, &frames, NULL);
  WAIT_FOR (frames == 3);
}

void
open_window (const char *path, const char *a, const char *b)
{
  g_autoptr (ScSource) source = sc_source_new ();
  g_autoptr (ScPipeline) pipeline =
      sc_pipeline_new (source, (ScSide[]){ side_of (a), side_of (b) });

  if (path != NULL)
    sc_source_open (source, path, 0);
  window = sc_window_new (application, pipeline);
  /* They would keep a core busy behind every test. */
  g_object_set (models ()->display, "show-curves", FALSE, NULL);
  gtk_window_present (GTK_WINDOW (window));
  settle ();
}

void
close_window (void)
{
  gtk_window_destroy (GTK_WINDOW (g_steal_pointer (&window)));
  wait_a_turn (0, "");
  WAIT_FOR (!sc_workers_owe_answers ());
}

ScModels *
models (void)
{
  return sc_shell_models (window);
}

static GtkWidget *
search (GtkWidget *from, const char *name, bool in_sight)
{
  if (in_sight && !gtk_widget_get_mapped (from))
    return NULL;
  if (g_str_equal (gtk_widget_get_name (from), name))
    return from;
  for (GtkWidget *child = gtk_widget_get_first_child (from); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    {
      GtkWidget *found = search (child, name, in_sight);

      if (found != NULL)
        return found;
    }
  return NULL;
}

void *
widget (const char *name)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();
  GtkWidget *found = NULL;

  for (int in_sight = 1; in_sight >= 0; in_sight--)
    for (const GList *item = windows; found == NULL && item != NULL; item = item->next)
      found = search (item->data, name, in_sight);
  if (found == NULL)
    g_error ("no widget %s", name);
  return found;
}

const char *
label_text (const char *name)
{
  return gtk_label_get_text (widget (name));
}

void
act (const char *detailed_action)
{
  g_autofree char *name = NULL;
  g_autoptr (GVariant) target = NULL;

  g_assert_true (g_action_parse_detailed_name (detailed_action, &name, &target, NULL));
  g_assert_true (g_action_group_has_action (G_ACTION_GROUP (window), name));
  g_action_group_activate_action (G_ACTION_GROUP (window), name, target);
  settle ();
}

void
act_on (const char *action, const char *path)
{
  act (format ("%s-at('%s')", action, path));
}

void
press (const char *name)
{
  g_signal_emit_by_name (widget (name), "clicked");
  settle ();
}

void
show_tab (const char *tabs, const char *name)
{
  gtk_stack_set_visible_child_name (widget (tabs), name);
  settle ();
}

void
answer (const char *response)
{
  GtkWindow *question = widget ("question");

  adw_message_dialog_response (ADW_MESSAGE_DIALOG (question), response);
  gtk_window_destroy (question);
}

void
settle_survey (void)
{
  settle ();
  WAIT_FOR (sc_findings_survey_is_current (models ()->findings));
  settle ();
}

void
scan (const char *action)
{
  act (action);
  WAIT_FOR (!sc_scanner_is_busy (sc_playback_scanner (models ()->playback)));
  settle ();
}

void
type_into (const char *name, const char *text)
{
  gtk_editable_set_text (widget (name), text);
  g_signal_emit_by_name (widget (name), "activate");
  settle ();
}

void
choose (const char *name, const char *item)
{
  GtkStringList *items = GTK_STRING_LIST (gtk_drop_down_get_model (widget (name)));
  guint position = 0;

  while (!g_str_equal (gtk_string_list_get_string (items, position), item))
    position++;
  gtk_drop_down_set_selected (widget (name), position);
  settle ();
}

bool
xdotool (const char *arguments)
{
  if (!g_spawn_command_line_sync (format ("xdotool %s", arguments), NULL, NULL, NULL, NULL))
    {
      g_test_skip ("no xdotool");
      return false;
    }
  gdk_display_sync (gdk_display_get_default ());
  settle ();
  return true;
}

const char *
move_to (const char *name, double x, double y)
{
  graphene_point_t in_window;
  double left = 0;
  double top = 0;

  GtkNative *native = gtk_widget_get_native (widget (name));

  g_assert_true (gtk_widget_compute_point (widget (name), GTK_WIDGET (native),
                                           &GRAPHENE_POINT_INIT (x, y), &in_window));
  gtk_native_get_surface_transform (native, &left, &top);
  if (GTK_IS_POPOVER (native))
    {
      left += gdk_popup_get_position_x (GDK_POPUP (gtk_native_get_surface (native)));
      top += gdk_popup_get_position_y (GDK_POPUP (gtk_native_get_surface (native)));
    }
  return format ("search --onlyvisible --pid %d --name '%s' mousemove --window %%1 %d %d",
                 getpid (), "Spotcheck", (int) (in_window.x + left), (int) (in_window.y + top));
}

const char *
at (double x, double y)
{
  return move_to ("canvas", on_canvas (x, y).x, on_canvas (x, y).y);
}

bool
drag (double from_x, double from_y, double to_x, double to_y)
{
  return xdotool (at (from_x, from_y)) && xdotool ("mousedown 1") && xdotool (at (to_x, to_y))
         && xdotool ("mouseup 1");
}

bool
keys (const char *names)
{
  return xdotool (format ("search --onlyvisible --pid %d --name Spotcheck windowfocus --sync",
                          getpid ()))
         && xdotool (format ("key %s", names));
}

cairo_surface_t *
grab_canvas (void)
{
  GtkWidget *canvas = widget ("canvas");
  g_autoptr (GdkPaintable) paintable = gtk_widget_paintable_new (canvas);
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  cairo_surface_t *surface = cairo_image_surface_create (
      CAIRO_FORMAT_RGB24, gtk_widget_get_width (canvas), gtk_widget_get_height (canvas));
  cairo_t *cr = cairo_create (surface);

  gdk_paintable_snapshot (paintable, snapshot, gtk_widget_get_width (canvas),
                          gtk_widget_get_height (canvas));

  g_autoptr (GskRenderNode) node = gtk_snapshot_free_to_node (snapshot);
  if (node != NULL)
    gsk_render_node_draw (node, cr);
  cairo_destroy (cr);
  cairo_surface_flush (surface);
  return surface;
}

static uint32_t
surface_pixel (cairo_surface_t *surface, int x, int y)
{
  if (x < 0 || y < 0 || x >= cairo_image_surface_get_width (surface)
      || y >= cairo_image_surface_get_height (surface))
    return UINT32_MAX;
  return ((uint32_t *) (cairo_image_surface_get_data (surface)
                        + y * cairo_image_surface_get_stride (surface)))[x]
         & 0xffffff;
}

uint32_t
colour_at (ScPoint view_position)
{
  cairo_surface_t *surface = grab_canvas ();
  const uint32_t colour = surface_pixel (surface, view_position.x, view_position.y);

  cairo_surface_destroy (surface);
  return colour;
}

int
count_colour (uint32_t colour, ScPoint view_position, int reach)
{
  cairo_surface_t *surface = grab_canvas ();
  int count = 0;

  for (int dy = -reach; dy <= reach; dy++)
    for (int dx = -reach; dx <= reach; dx++)
      count += surface_pixel (surface, view_position.x + dx, view_position.y + dy) == colour;
  cairo_surface_destroy (surface);
  return count;
}

ScPoint
on_canvas (double x, double y)
{
  const ScViewport view = sc_canvas_viewport (sc_shell_canvas (window));

  return sc_viewport_to_view (&view, (ScPoint){ x, y });
}
