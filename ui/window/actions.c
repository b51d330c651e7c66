#include "files/files.h"
#include "inspect/inspect.h"
#include "io/demo/demo.h"
#include "live/live.h"
#include "scan/scan.h"
#include "widgets/dialogs.h"
#include "window/window-parts.h"

#define ZOOM_STEP 1.6
#define CONTRAST_STEP 1.4

static void
show_faults (GtkWindow *window, G_GNUC_UNUSED bool is_safe)
{
  sc_setup_show_faults (sc_shell_models (SC_SHELL (window))->setup);
  sc_shell_announce (SC_SHELL (window), _ ("Side B now has two deliberate bugs"));
}

static void
show_disagreement (ScShell *self)
{
  ScModels *models = sc_shell_models (self);
  const char *const *paths = sc_source_paths (models->source);

  if ((paths != NULL && !g_str_has_prefix (paths[0], SC_DEMO_PREFIX))
      || sc_setup_can_undo (models->setup, -1))
    sc_ask_user (GTK_WINDOW (self), _ ("Open the Demo?"),
                 _ ("The demo and its faulty side replace your frames and settings. Undo brings "
                    "the settings back."),
                 _ ("_Replace"), NULL, show_faults);
  else
    show_faults (GTK_WINDOW (self), true);
}

static void
step_frame (ScShell *self, GVariant *steps)
{
  sc_playback_step (sc_shell_models (self)->playback, g_variant_get_int32 (steps));
}

static void
step_difference (ScShell *self, GVariant *step)
{
  ScModels *models = sc_shell_models (self);

  sc_selection_step (models->selection, g_variant_get_int32 (step),
                     sc_setup_baseline (models->setup) != NULL);
}

static void
zoom (ScShell *self, GVariant *steps)
{
  ScCanvas *canvas = sc_shell_canvas (self);

  sc_canvas_zoom (canvas,
                  sc_canvas_viewport (canvas).zoom * pow (ZOOM_STEP, g_variant_get_int32 (steps)),
                  NULL);
}

static void
zoom_fit (ScShell *self)
{
  sc_canvas_fit (sc_shell_canvas (self));
}

static void
zoom_actual (ScShell *self)
{
  sc_canvas_zoom (sc_shell_canvas (self), 1.0 / gtk_widget_get_scale_factor (GTK_WIDGET (self)),
                  NULL);
}

static void
step_contrast (ScShell *self, GVariant *steps)
{
  ScContrast contrast = sc_models_scene (sc_shell_models (self)).contrast;

  contrast.high =
      contrast.low
      + (contrast.high - contrast.low) * pow (CONTRAST_STEP, g_variant_get_int32 (steps));
  sc_display_set_contrast (sc_shell_models (self)->display, contrast);
}

static void
contrast_visible (ScShell *self)
{
  const ScScene scene = sc_models_scene (sc_shell_models (self));
  const ScViewport viewport = sc_canvas_viewport (sc_shell_canvas (self));
  const ScRegion region =
      sc_viewport_visible (&viewport, scene.picture->frame->width, scene.picture->frame->height);

  sc_display_set_contrast (sc_shell_models (self)->display,
                           sc_picture_contrast_of (sc_scene_image (&scene), &region, scene.scale));
}

/* Puts down the tool, and takes away what was measured or selected. */
static void
focus_image (ScShell *self)
{
  ScModels *models = sc_shell_models (self);

  g_object_set (models->display, "page", "view", NULL);
  sc_display_set_probe (models->display,
                        (ScProbe){ .width = sc_display_look (models->display)->probe.width });
  sc_selection_clear (models->selection);
  gtk_widget_grab_focus (GTK_WIDGET (sc_shell_canvas (self)));
}

static void
reset_rings (ScShell *self)
{
  sc_display_set_rings (sc_shell_models (self)->display, (ScRings){ 0 });
}

static void
keep (ScShell *self)
{
  sc_setup_end_trial (sc_shell_models (self)->setup, true);
}

static void
revert (ScShell *self)
{
  sc_setup_end_trial (sc_shell_models (self)->setup, false);
}

/* Outside Compare the same key makes the settings the baseline. */
static void
pin (ScShell *self)
{
  if (sc_setup_view (sc_shell_models (self)->setup) == SC_VIEW_COMPARE)
    sc_setup_pin (sc_shell_models (self)->setup);
  else
    keep (self);
}

static void
undo (ScShell *self)
{
  if (!sc_editor_undo_corner (sc_shell_models (self)->editor))
    sc_setup_undo (sc_shell_models (self)->setup, -1);
}

static void
redo (ScShell *self)
{
  sc_setup_undo (sc_shell_models (self)->setup, 1);
}

static void
enable (ScShell *self, const char *const *names, bool is_enabled)
{
  for (; *names != NULL; names++)
    {
      GAction *action = g_action_map_lookup_action (G_ACTION_MAP (self), *names);

      if (action != NULL)
        g_simple_action_set_enabled (G_SIMPLE_ACTION (action), is_enabled);
    }
}

static void
enable_all (ScShell *self)
{
  ScModels *models = sc_shell_models (self);
  const bool has_frame = sc_source_picture (models->source) != NULL;

  enable (self,
          (const char *[]){ "overrides", "project", "export-spots", "figure", "export-settings",
                            "copy-command", "reset-rings", "contrast", "contrast-visible",
                            "export-mask-dials", "export-mask-xds", "export-mask-image", NULL },
          has_frame);
  enable (self,
          (const char *[]){ "toggle-scan", "scan", "step-hit", "step-disagreement", "best-frame",
                            NULL },
          !sc_source_is_live (models->source)
              && (sc_source_count (models->source) > 1 || sc_source_is_following (models->source)));
  enable (self, (const char *[]){ "save-frame", "save-frame-at", NULL },
          has_frame && sc_source_live_image (models->source) != NULL);
  enable (self, (const char *[]){ "export-seeds", NULL }, sc_source_event (models->source) != NULL);
  enable (self, (const char *[]){ "keep", "revert", NULL },
          sc_setup_baseline (models->setup) != NULL);
  enable (self, (const char *[]){ "undo", NULL },
          sc_setup_can_undo (models->setup, -1)
              || sc_editor_tool (models->editor) == SC_TOOL_POLYGON);
  enable (self, (const char *[]){ "redo", NULL }, sc_setup_can_undo (models->setup, 1));
}

/* Each property of a model is an action of the same name. */
static void
add_properties (ScShell *self, void *model)
{
  const ScModelClass *klass = SC_MODEL_GET_CLASS (model);

  for (uint32_t i = 0; i < klass->n_properties; i++)
    {
      g_autoptr (GPropertyAction) action =
          g_property_action_new (klass->properties[i].name, model, klass->properties[i].name);

      g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (action));
    }
}

void
sc_add_window_actions (ScShell *window)
{
  static const struct
  {
    const char *name, *parameter;
    GCallback callback;
  } actions[] = {
    { "reset-rings", NULL, G_CALLBACK (reset_rings) },
    { "show-disagreement", NULL, G_CALLBACK (show_disagreement) },
    { "step-frame", "i", G_CALLBACK (step_frame) },
    { "step-difference", "i", G_CALLBACK (step_difference) },
    { "zoom", "i", G_CALLBACK (zoom) },
    { "zoom-fit", NULL, G_CALLBACK (zoom_fit) },
    { "zoom-actual", NULL, G_CALLBACK (zoom_actual) },
    { "contrast", "i", G_CALLBACK (step_contrast) },
    { "contrast-visible", NULL, G_CALLBACK (contrast_visible) },
    { "focus-image", NULL, G_CALLBACK (focus_image) },
    { "project", NULL, G_CALLBACK (sc_show_projection) },
    { "pin", NULL, G_CALLBACK (pin) },
    { "keep", NULL, G_CALLBACK (keep) },
    { "revert", NULL, G_CALLBACK (revert) },
    { "undo", NULL, G_CALLBACK (undo) },
    { "redo", NULL, G_CALLBACK (redo) },
    { "show-help-overlay", NULL, G_CALLBACK (sc_show_keys) },
    { "about", NULL, G_CALLBACK (sc_show_about) },
    { "close", NULL, G_CALLBACK (gtk_window_close) },
  };
  ScModels *models = sc_shell_models (window);
  void *const with_properties[] = { models->setup,    models->display,  models->editor,
                                    models->playback, models->lattices, models->live };

  for (size_t i = 0; i < G_N_ELEMENTS (actions); i++)
    sc_shell_add_action (window, actions[i].name, actions[i].parameter, actions[i].callback);
  for (size_t i = 0; i < G_N_ELEMENTS (with_properties); i++)
    add_properties (window, with_properties[i]);
  sc_add_opening_actions (window);
  sc_add_export_actions (window);
  sc_add_mask_actions (window);
  sc_add_workspace_actions (window);
  sc_add_figure_actions (window);
  sc_add_scan_actions (window);
  sc_add_live_actions (window);
  sc_add_presets (window);
  sc_keep_work_on_close (window);
  sc_add_keys (window);
  g_signal_connect_object (models, "changed", G_CALLBACK (enable_all), window, G_CONNECT_SWAPPED);
  enable_all (window);
}
