/* The frame's cell, and the beam centre that goes with it. */
#include "inspect/inspect.h"
#include "widgets/page.h"

typedef struct
{
  ScPage parent;
  ScModels *models;
  ScPoint beam;
} ScLatticeCard;

static void
update (ScLatticeCard *self)
{
  const ScWeighing *weighing = sc_lattices_weighing (self->models->lattices);
  const bool is_current = sc_lattices_are_current (self->models->lattices);
  const bool offers_beam = is_current && sc_weighing_lattice (weighing) != NULL
                           && sc_lattice_beam (sc_weighing_lattice (weighing),
                                               weighing->results[SC_SIDE_A]->frame, &self->beam);
  g_autofree char *text = is_current ? sc_indexing_text (&weighing->indexing) : NULL;
  g_autofree char *offer =
      g_strdup_printf (_ ("Move the Beam to %.1f, %.1f"), self->beam.x, self->beam.y);

  if (text != NULL)
    sc_label_update (sc_child (self, "lattice"), text);
  gtk_widget_set_opacity (sc_child (self, "lattice"), is_current ? 1 : 0.4);
  gtk_widget_set_visible (sc_child (self, "lattice-beam"), offers_beam);
  if (offers_beam)
    gtk_button_set_label (sc_child (self, "lattice-beam"), offer);
}

static void
move_beam (ScLatticeCard *self)
{
  ScOpenOptions options = *sc_source_options (self->models->source);

  options.beam_x_px = round (100 * self->beam.x) / 100;
  options.beam_y_px = round (100 * self->beam.y) / 100;
  sc_source_reopen (self->models->source, &options);
}

static void
take_cell (ScLatticeCard *self)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *text =
      g_strstrip (g_strdup (gtk_editable_get_text (sc_child (self, "known-cell"))));

  sc_set_style (sc_child (self, "known-cell"), "error",
                !sc_lattices_set_cell (self->models->lattices, text, &error));
  sc_label_update (sc_child (self, "cell-complaint"), error != NULL ? error->message : "");
  gtk_widget_set_visible (sc_child (self, "cell-complaint"), error != NULL);
}

static void
start (ScLatticeCard *self, ScModels *models)
{
  self->models = models;
  sc_page_watch (self, sc_child (self, "lattice-beam"), "clicked", G_CALLBACK (move_beam));
  sc_page_watch (self, sc_child (self, "known-cell"), "activate", G_CALLBACK (take_cell));
  sc_page_follow (self, models, G_CALLBACK (update));
}

SC_DEFINE_PAGE (ScLatticeCard, sc_lattice_card, "inspect/lattice.ui")
