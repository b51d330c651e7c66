#include "widgets/parts.h"
#include "window/window-parts.h"

#define N_COLUMNS 3

typedef enum
{
  PLAIN,      /* the focused widget sees it first, so plain letters are free to be shortcuts */
  FRAME_KEY,  /* it comes before the focused widget, which may be a slider */
  IN_COMPARE, /* it goes to that view first */
} Manner;

/* The first of a row's keys is shown. A row without keys is a heading, and one without an action is
 * handled elsewhere. */
typedef struct
{
  const char *keys, *action, *title;
  Manner manner;
} Row;

static const char by_key[] = "sc-focused-by-key";

static const Row rows[] = {
  { NULL, NULL, N_ ("Frames"), PLAIN },
  { "<Control>o", "win.open", N_ ("Open"), PLAIN },
  { "Page_Down period", "win.step-frame(1)", N_ ("Next frame"), FRAME_KEY },
  { "Page_Up comma", "win.step-frame(-1)", N_ ("Previous frame"), FRAME_KEY },
  { "Home", "win.step-frame(-10000000)", N_ ("First frame"), FRAME_KEY },
  { "End", "win.step-frame(10000000)", N_ ("Last frame"), FRAME_KEY },
  { "space", "win.playing", N_ ("Play"), FRAME_KEY },
  { "<Control>r", "win.toggle-scan", N_ ("Scan, or cancel"), PLAIN },
  { "<Shift>b", "win.best-frame", N_ ("Frame with the most spots"), PLAIN },
  { "h", "win.step-hit(1)", N_ ("Next hit"), PLAIN },
  { "<Shift>h", "win.step-hit(-1)", N_ ("Previous hit"), PLAIN },
  { NULL, NULL, N_ ("Tuning and comparing"), PLAIN },
  { "n F3", "win.step-difference(1)", N_ ("Next difference or spot"), PLAIN },
  { "p <Shift>F3", "win.step-difference(-1)", N_ ("Previous difference or spot"), PLAIN },
  { "d", "win.step-disagreement(1)", N_ ("Next frame that differs"), PLAIN },
  { "<Shift>d", "win.step-disagreement(-1)", N_ ("Previous frame that differs"), PLAIN },
  { "o", "win.mode::overlay", N_ ("Overlay"), IN_COMPARE },
  { "s", "win.mode::split", N_ ("Split"), IN_COMPARE },
  { "b", "win.mode::blink", N_ ("Blink"), IN_COMPARE },
  { "<Control>p", "win.pin", N_ ("Keep the settings, or pin them as A"), PLAIN },
  { "<Control>z", "win.undo", N_ ("Undo"), PLAIN },
  { "<Control><Shift>z <Control>y", "win.redo", N_ ("Redo"), PLAIN },
  { NULL, NULL, N_ ("Image"), PLAIN },
  { "plus equal KP_Add", "win.zoom(1)", N_ ("Zoom in"), PLAIN },
  { "minus KP_Subtract", "win.zoom(-1)", N_ ("Zoom out"), PLAIN },
  { "0 f", "win.zoom-fit", N_ ("Zoom to fit"), PLAIN },
  { "1", "win.zoom-actual", N_ ("Zoom to 1:1"), PLAIN },
  { "Escape", "win.focus-image", N_ ("Clear tool and selection; arrows then pan"), PLAIN },
  { "Return", NULL, N_ ("Select what is in the middle"), PLAIN },
  { "bracketleft", "win.contrast(-1)", N_ ("Lower the upper limit"), PLAIN },
  { "bracketright", "win.contrast(1)", N_ ("Raise the upper limit"), PLAIN },
  { "c", "win.contrast-visible", N_ ("Contrast from the visible part"), PLAIN },
  { "<Shift>c", "win.auto-contrast", N_ ("Automatic contrast"), PLAIN },
  { "k", "win.tool::select", N_ ("Edit the mask"), PLAIN },
  { "l", "win.tool::line", N_ ("Measure a line"), PLAIN },
  { "t", "win.tool::area", N_ ("Measure a rectangle"), PLAIN },
  { "g", "win.tool::geometry", N_ ("Move the beam"), PLAIN },
  { "v", "win.project", N_ ("Project the stack"), PLAIN },
  { NULL, NULL, N_ ("Layers"), PLAIN },
  { "a", "win.show-agreeing", N_ ("Spots"), PLAIN },
  { "r", "win.show-rejected", N_ ("Rejected spots"), PLAIN },
  { "w", "win.show-waves", N_ ("GPU waves"), IN_COMPARE },
  { "i", "win.show-all-ice", N_ ("All ice rings"), PLAIN },
  { "m", "win.show-magnifier", N_ ("Magnifier"), PLAIN },
  { NULL, NULL, N_ ("Saving"), PLAIN },
  { "<Control>s", "win.save", N_ ("Save the workspace"), PLAIN },
  { "<Control><Shift>s", "win.save-workspace", N_ ("Save it under another name"), PLAIN },
  { "<Control>e", "win.export-settings", N_ ("Export the settings"), PLAIN },
  { "<Control><Shift>e", "win.figure", N_ ("Make a figure"), PLAIN },
  { "<Control><Shift>c", "win.copy-command::compare", N_ ("Copy as command"), PLAIN },
  { NULL, NULL, N_ ("Window"), PLAIN },
  { "<Control>1", "win.view::inspect", N_ ("Inspect"), PLAIN },
  { "<Control>2", "win.view::tune", N_ ("Tune"), PLAIN },
  { "<Control>3", "win.view::compare", N_ ("Compare"), PLAIN },
  { "F9 <Shift>F9", "win.show-sidebar", N_ ("Show the sidebar"), PLAIN },
  { "F10", NULL, N_ ("Main menu"), PLAIN },
  { "<Control>question F1", "win.show-help-overlay", N_ ("Keyboard shortcuts"), PLAIN },
  { "<Control>w <Control>q", "win.close", N_ ("Close"), PLAIN },
};

static gboolean
act (GtkWidget *window, G_GNUC_UNUSED GVariant *arguments, void *data)
{
  const Row *row = data;
  g_autofree char *name = NULL;
  g_autoptr (GVariant) target = NULL;

  if (row->manner == IN_COMPARE)
    g_object_set (sc_shell_models (SC_SHELL (window))->setup, "view", "compare", NULL);
  g_action_parse_detailed_name (row->action, &name, &target, NULL);
  return gtk_widget_activate_action_variant (window, name, target);
}

/* Menus keep all their keys, and entries those for typing. Space presses a button that was reached
 * by key, but not one that was merely clicked last. */
static bool
is_for_focus (GtkWindow *window, guint key)
{
  GtkWidget *focus = gtk_window_get_focus (window);

  if (focus == NULL || gtk_widget_get_native (focus) != GTK_NATIVE (window))
    return focus != NULL;
  if (GTK_IS_EDITABLE (focus))
    return key != GDK_KEY_Page_Down && key != GDK_KEY_Page_Up;
  return key == GDK_KEY_space && g_object_get_data (G_OBJECT (window), by_key) != NULL
         && (GTK_IS_BUTTON (focus) || GTK_IS_CHECK_BUTTON (focus) || GTK_IS_EXPANDER (focus));
}

static gboolean
see_event (GtkWindow *window, GdkEvent *event)
{
  const GdkEventType type = gdk_event_get_event_type (event);
  const guint key = type == GDK_KEY_PRESS ? gdk_key_event_get_keyval (event) : 0;

  if (type == GDK_BUTTON_PRESS || type == GDK_TOUCH_BEGIN)
    g_object_set_data (G_OBJECT (window), by_key, NULL);
  else if (key == GDK_KEY_Tab || key == GDK_KEY_ISO_Left_Tab
           || (key >= GDK_KEY_Left && key <= GDK_KEY_Down))
    g_object_set_data (G_OBJECT (window), by_key, window);
  if (key == 0 || (gdk_event_get_modifier_state (event) & (GDK_CONTROL_MASK | GDK_ALT_MASK)) != 0
      || is_for_focus (window, key))
    return GDK_EVENT_PROPAGATE;
  for (const Row *row = rows; row < rows + G_N_ELEMENTS (rows); row++)
    {
      g_auto (GStrv) keys = row->manner == FRAME_KEY ? g_strsplit (row->keys, " ", -1) : NULL;

      if (keys != NULL && gdk_keyval_name (key) != NULL
          && g_strv_contains ((const char *const *) keys, gdk_keyval_name (key)))
        return act (GTK_WIDGET (window), NULL, (void *) row);
    }
  return GDK_EVENT_PROPAGATE;
}

void
sc_add_keys (ScShell *window)
{
  GtkEventController *controller = gtk_shortcut_controller_new ();

  for (const Row *row = rows; row < rows + G_N_ELEMENTS (rows); row++)
    {
      g_auto (GStrv) keys =
          g_strsplit (row->action != NULL && row->manner != FRAME_KEY ? row->keys : "", " ", -1);

      for (char **key = keys; *key != NULL; key++)
        gtk_shortcut_controller_add_shortcut (
            GTK_SHORTCUT_CONTROLLER (controller),
            gtk_shortcut_new (gtk_shortcut_trigger_parse_string (*key),
                              gtk_callback_action_new (act, (void *) row, NULL)));
    }
  gtk_widget_add_controller (GTK_WIDGET (window), controller);
  gtk_event_controller_set_propagation_phase (
      sc_part_control (GTK_WIDGET (window), gtk_event_controller_legacy_new (), "event",
                       G_CALLBACK (see_event), window),
      GTK_PHASE_CAPTURE);
}

/* GTK's own label would show "Page_Down". */
static GtkWidget *
keycap_new (const char *accelerator)
{
  guint key = 0;
  GdkModifierType modifiers = 0;

  gtk_accelerator_parse (accelerator, &key, &modifiers);

  g_autofree char *text = g_strdelimit (gtk_accelerator_get_label (key, modifiers), "_", ' ');

  return g_object_new (GTK_TYPE_LABEL, "label", text, "halign", GTK_ALIGN_END, "hexpand", TRUE,
                       "css-classes", (const char *[]){ "key", NULL }, NULL);
}

void
sc_show_keys (ScShell *window)
{
  GtkWidget *columns[N_COLUMNS];
  GtkWidget *all = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 28);
  int32_t heights[N_COLUMNS] = { 0 };
  size_t column = N_COLUMNS - 1;

  for (size_t i = 0; i < N_COLUMNS; i++)
    {
      columns[i] = g_object_new (GTK_TYPE_GRID, "row-spacing", 4, "column-spacing", 12, NULL);
      gtk_box_append (GTK_BOX (all), columns[i]);
    }
  for (size_t i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      const char *keys = rows[i].keys;
      g_autofree char *first = keys != NULL ? g_strndup (keys, strcspn (keys, " ")) : NULL;
      GtkWidget *heading = keys == NULL ? sc_label_new (_ (rows[i].title), "heading") : NULL;

      column = (column + (keys == NULL)) % N_COLUMNS;
      if (heading != NULL)
        {
          gtk_widget_set_margin_top (heading, heights[column] > 0 ? 14 : 0);
          gtk_grid_attach (GTK_GRID (columns[column]), heading, 0, heights[column]++, 2, 1);
        }
      else
        sc_grid_add_row (columns[column], heights[column]++, _ (rows[i].title), keycap_new (first));
    }

  GtkWidget *sheet = sc_sheet_new (GTK_WINDOW (window), _ ("Keyboard Shortcuts"), all);

  g_object_set (sheet, "name", "keys", "resizable", FALSE, NULL);
  gtk_window_present (GTK_WINDOW (sheet));
}
