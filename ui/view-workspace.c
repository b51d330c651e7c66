/* Between a view and a workspace. */
#include "view-private.h"

ScWorkspace *
sc_view_workspace (ScView *self)
{
  ScSource *source = sc_view_source (self);
  const ScSetup setup = sc_view_setup (self);

  if (sc_source_paths (source) == NULL)
    return NULL;

  ScWorkspace *workspace = sc_workspace_new ();

  workspace->paths = g_strdupv ((char **) sc_source_paths (source));
  workspace->options = *sc_source_options (source);
  workspace->index = sc_source_index (source);
  workspace->preparation = *sc_source_preparation (source);
  sc_shapes_ref (workspace->preparation.shapes);
  memcpy (workspace->sides, setup.sides, sizeof setup.sides);
  workspace->linked = setup.linked;
  workspace->look = self->look;
  workspace->scan_look = self->scan_look;
  return workspace;
}

void
sc_view_restore (ScView *self, const ScWorkspace *workspace)
{
  ScSource *source = sc_view_source (self);
  guint count = 0;
  g_autofree GParamSpec **specs =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (self), &count);

  sc_source_open_all (source, (const char *const *) workspace->paths, &workspace->options,
                      workspace->index);
  self->is_restoring = true;
  self->look = workspace->look;
  self->scan_look = workspace->scan_look;
  self->edits++;
  sc_source_prepare (source, &workspace->preparation);
  sc_view_change (self, (ScSetup){ { workspace->sides[SC_SIDE_A], workspace->sides[SC_SIDE_B] },
                                   workspace->linked,
                                   workspace->preparation.shapes });
  sc_view_mark_saved (self, workspace->preparation.shapes, NULL);
  for (guint i = 0; i < count; i++)
    g_object_notify_by_pspec (G_OBJECT (self), specs[i]);
}
