#include "desktop/desktop.h"
#include "parts.h"

#define N_COLUMNS 3

/* A focused entry sees a key first, so plain letters are free to be shortcuts. The first of a row's
 * keys is shown. A row without keys is a heading, and one without an action is handled elsewhere.
 */
static const struct
{
  const char *keys, *action, *title;
} rows[] = {
  { NULL, NULL, N_ ("Frames") },
  { "<Control>o", "win.open", N_ ("Open") },
  { "Page_Down period", "win.step-frame(1)", N_ ("Next frame") },
  { "Page_Up comma", "win.step-frame(-1)", N_ ("Previous frame") },
  { "Home", "win.step-frame(-10000000)", N_ ("First frame") },
  { "End", "win.step-frame(10000000)", N_ ("Last frame") },
  { "space", "win.playing", N_ ("Play") },
  { "<Control>r", "win.toggle-scan", N_ ("Scan, or cancel") },
  { "<Shift>b", "win.best-frame", N_ ("Frame with the most spots") },
  { "h", "win.step-hit(1)", N_ ("Next hit") },
  { "<Shift>h", "win.step-hit(-1)", N_ ("Previous hit") },
  { NULL, NULL, N_ ("Comparing") },
  { "n F3", "win.step-difference(1)", N_ ("Next difference") },
  { "p <Shift>F3", "win.step-difference(-1)", N_ ("Previous difference") },
  { "d", "win.step-disagreement(1)", N_ ("Next frame that differs") },
  { "<Shift>d", "win.step-disagreement(-1)", N_ ("Previous frame that differs") },
  { "o", "win.mode::overlay", N_ ("Overlay") },
  { "s", "win.mode::split", N_ ("Split") },
  { "b", "win.mode::blink", N_ ("Blink") },
  { "<Control>p", "win.pin", N_ ("Pin the settings as side A") },
  { "<Control>z", "win.undo", N_ ("Undo") },
  { "<Control><Shift>z <Control>y", "win.redo", N_ ("Redo") },
  { NULL, NULL, N_ ("Image") },
  { "plus equal KP_Add", "win.zoom(1)", N_ ("Zoom in") },
  { "minus KP_Subtract", "win.zoom(-1)", N_ ("Zoom out") },
  { "0 f", "win.zoom-fit", N_ ("Zoom to fit") },
  { "1", "win.zoom-actual", N_ ("Zoom to 1:1") },
  { "Escape", "win.focus-image", N_ ("Put down the tool; arrows then pan") },
  { "Return", NULL, N_ ("Explain the central pixel") },
  { "l", "win.tool::line", N_ ("Measure a line") },
  { "t", "win.tool::area", N_ ("Measure a rectangle") },
  { "g", "win.tool::geometry", N_ ("Move the beam") },
  { "v", "win.project", N_ ("Project the stack") },
  { NULL, NULL, N_ ("Layers") },
  { "a", "win.show-agreeing", N_ ("What agrees") },
  { "r", "win.show-rejected", N_ ("Rejected spots") },
  { "w", "win.show-waves", N_ ("GPU waves") },
  { "i", "win.show-all-ice", N_ ("All ice rings") },
  { "m", "win.show-magnifier", N_ ("Magnifier") },
  { NULL, NULL, N_ ("Saving") },
  { "<Control>s", "win.save-workspace", N_ ("Save the workspace") },
  { "<Control>e", "win.export-settings", N_ ("Export the settings") },
  { "<Control><Shift>e", "win.export-picture", N_ ("Export a picture") },
  { "<Control><Shift>c", "win.copy-command::compare", N_ ("Copy as command") },
  { NULL, NULL, N_ ("Window") },
  { "F9", "win.show-controls", N_ ("Show the settings") },
  { "<Shift>F9", "win.show-lists", N_ ("Show the lists") },
  { "F10", NULL, N_ ("Main menu") },
  { "<Control>question F1", "win.show-help-overlay", N_ ("Keyboard shortcuts") },
  { "<Control>w <Control>q", "win.close", N_ ("Close") },
};

void
sc_add_keys (ScWindow *window)
{
  GtkEventController *controller = gtk_shortcut_controller_new ();

  for (size_t i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      if (rows[i].action == NULL)
        continue;

      g_auto (GStrv) keys = g_strsplit (rows[i].keys, " ", -1);
      g_autofree char *name = NULL;
      g_autoptr (GVariant) target = NULL;

      g_action_parse_detailed_name (rows[i].action, &name, &target, NULL);
      for (char **key = keys; *key != NULL; key++)
        {
          GtkShortcut *shortcut = gtk_shortcut_new (gtk_shortcut_trigger_parse_string (*key),
                                                    gtk_named_action_new (name));

          gtk_shortcut_set_arguments (shortcut, target);
          gtk_shortcut_controller_add_shortcut (GTK_SHORTCUT_CONTROLLER (controller), shortcut);
        }
    }
  gtk_widget_add_controller (GTK_WIDGET (window), controller);
}

void
sc_show_keys (ScWindow *window)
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
        sc_grid_add_row (columns[column], heights[column]++, _ (rows[i].title),
                         gtk_shortcut_label_new (first));
    }

  GtkWidget *sheet = sc_sheet_new (GTK_WINDOW (window), _ ("Keyboard Shortcuts"), all);

  g_object_set (sheet, "name", "keys", "resizable", FALSE, NULL);
  gtk_window_present (GTK_WINDOW (sheet));
}
