#include "desktop/desktop.h"
#include "dialogs.h"
#include "exchange/exchange.h"
#include "measure/measure-parts.h"
#include "parts.h"
#include "reading/reading.h"
#include "run/engine.h"
#include "scan/scan-parts.h"
#include "window.h"

#define ZOOM_STEP 1.6

static ScSource *
source_of (void *window)
{
  return sc_view_source (sc_window_view (window));
}

static void
save_case (GtkWindow *window, GListModel *files)
{
  g_autofree char *path = sc_first_path (files);

  if (path != NULL)
    sc_window_shrink (SC_WINDOW (window), path);
}

static void
ask_for_case (ScWindow *self)
{
  sc_choose_files (GTK_WINDOW (self), _ ("Save the Case"), "case.h5", GTK_FILE_CHOOSER_ACTION_SAVE,
                   save_case);
}

static void
show_disagreement (ScWindow *self)
{
  sc_view_show_faults (sc_window_view (self));
  sc_window_announce (self, _ ("Side B now has two deliberate bugs"));
}

static void
step_frame (ScWindow *self, GVariant *step)
{
  ScSource *source = source_of (self);
  const int64_t index = (int64_t) sc_source_wanted_index (source) + g_variant_get_int32 (step);

  sc_source_seek (source, (uint32_t) CLAMP (index, 0, MAX (sc_source_count (source), 1) - 1));
}

static void
step_difference (ScWindow *self, GVariant *step)
{
  sc_view_step_difference (sc_window_view (self), g_variant_get_int32 (step));
}

static void
zoom (ScWindow *self, GVariant *steps)
{
  ScCanvas *canvas = sc_window_canvas (self);

  sc_canvas_zoom (canvas,
                  sc_canvas_viewport (canvas).zoom * pow (ZOOM_STEP, g_variant_get_int32 (steps)),
                  NULL);
}

static void
zoom_fit (ScWindow *self)
{
  sc_canvas_fit (sc_window_canvas (self));
}

static void
zoom_actual (ScWindow *self)
{
  sc_canvas_zoom (sc_window_canvas (self), 1.0 / gtk_widget_get_scale_factor (GTK_WIDGET (self)),
                  NULL);
}

static void
focus_image (ScWindow *self)
{
  g_object_set (sc_window_view (self), "tool", "pan", NULL);
  gtk_widget_grab_focus (GTK_WIDGET (sc_window_canvas (self)));
}

static void
reset_rings (ScWindow *self)
{
  sc_view_set_rings (sc_window_view (self), (ScRings){ 0 });
}

static void
pin (ScWindow *self)
{
  sc_view_pin (sc_window_view (self));
}

static void
undo (ScWindow *self)
{
  sc_view_undo (sc_window_view (self), -1);
}

static void
redo (ScWindow *self)
{
  sc_view_undo (sc_window_view (self), 1);
}

static void
enable_undo (GSimpleAction *action, ScView *view)
{
  g_simple_action_set_enabled (
      action, sc_view_can_undo (
                  view, g_str_equal (g_action_get_name (G_ACTION (action)), "undo") ? -1 : 1));
}

static const struct
{
  const char *name, *parameter;
  GCallback callback;
} actions[] = {
  { "reset-rings", NULL, G_CALLBACK (reset_rings) },
  { "shrink", NULL, G_CALLBACK (ask_for_case) },
  { "show-disagreement", NULL, G_CALLBACK (show_disagreement) },
  { "step-frame", "i", G_CALLBACK (step_frame) },
  { "step-difference", "i", G_CALLBACK (step_difference) },
  { "zoom", "i", G_CALLBACK (zoom) },
  { "zoom-fit", NULL, G_CALLBACK (zoom_fit) },
  { "zoom-actual", NULL, G_CALLBACK (zoom_actual) },
  { "focus-image", NULL, G_CALLBACK (focus_image) },
  { "project", NULL, G_CALLBACK (sc_show_projection) },
  { "pin", NULL, G_CALLBACK (pin) },
  { "show-help-overlay", NULL, G_CALLBACK (sc_show_keys) },
  { "about", NULL, G_CALLBACK (sc_show_about) },
  { "close", NULL, G_CALLBACK (gtk_window_close) },
};

GSimpleAction *
sc_window_add_action (ScWindow *self, const char *name, const char *parameter, GCallback callback)
{
  g_autoptr (GSimpleAction) action =
      g_simple_action_new (name, parameter != NULL ? G_VARIANT_TYPE (parameter) : NULL);

  g_signal_connect_swapped (action, "activate", callback, self);
  g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (action));
  return action;
}

static void
add_undo_action (ScWindow *self, const char *name, GCallback callback)
{
  GSimpleAction *action = sc_window_add_action (self, name, NULL, callback);

  g_signal_connect_object (sc_window_view (self), "changed", G_CALLBACK (enable_undo), action,
                           G_CONNECT_SWAPPED);
  enable_undo (action, sc_window_view (self));
}

void
sc_window_suit_actions (ScWindow *self, bool is_event)
{
  static const char *const for_frames[] = { "overrides",    "shrink",           "project",
                                            "export-spots", "export-picture",   "export-settings",
                                            "copy-command", "toggle-scan",      "reset-rings",
                                            "step-hit",     "step-disagreement" };

  for (size_t i = 0; i < G_N_ELEMENTS (for_frames); i++)
    g_object_set (g_action_map_lookup_action (G_ACTION_MAP (self), for_frames[i]), "enabled",
                  !is_event, NULL);
  g_object_set (g_action_map_lookup_action (G_ACTION_MAP (self), "export-seeds"), "enabled",
                is_event, NULL);
}

void
sc_window_add_actions (ScWindow *self)
{
  guint n_properties = 0;
  g_autofree GParamSpec **properties =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (sc_window_view (self)), &n_properties);

  for (size_t i = 0; i < G_N_ELEMENTS (actions); i++)
    sc_window_add_action (self, actions[i].name, actions[i].parameter, actions[i].callback);
  add_undo_action (self, "undo", G_CALLBACK (undo));
  add_undo_action (self, "redo", G_CALLBACK (redo));
  sc_add_opening_actions (self);
  sc_add_export_actions (self);
  sc_add_mask_actions (self);
  sc_add_workspace_actions (self);
  sc_add_scan_actions (self);
  /* Each property of the view is an action of the same name. */
  for (guint i = 0; i < n_properties; i++)
    {
      g_autoptr (GPropertyAction) action =
          g_property_action_new (properties[i]->name, sc_window_view (self), properties[i]->name);

      g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (action));
    }
  sc_window_suit_actions (self, false);
  sc_add_keys (self);
}
