#include "inspect/inspect.h"
#include "parts.h"
#include "pipeline/inquiry.h"

typedef struct
{
  ScView *view;
  GtkWidget *box, *text, *button, *progress;
  ScBackground *diagnoser, *shrinker;
  const ScComparison *asked; /* only compared */
  const ScFrame *frame;      /* of that; likewise */
} Box;

static void
show_diagnosis (Box *self)
{
  const ScInquiry *answer = sc_background_answer (self->diagnoser);

  g_autoptr (GString) text = g_string_new (answer == NULL          ? _ ("Working out why…")
                                           : answer->error != NULL ? answer->error->message
                                                                   : answer->text);

  g_string_replace (text, "\n", "\n• ", 0);
  sc_label_update (self->text, text->str);
}

static void
show_case (Box *self)
{
  const ScInquiry *answer = sc_background_answer (self->shrinker);

  sc_label_update (self->progress, answer == NULL          ? _ ("Shrinking…")
                                   : answer->error != NULL ? answer->error->message
                                                           : answer->text);
  sc_set_style (self->progress, "error", answer != NULL && answer->error != NULL);
  gtk_widget_set_visible (self->progress, TRUE);
}

/* It stays while a slider moves, so that the list below doesn't jump. */
static void
update (Box *self)
{
  const ScComparison *comparison = sc_pipeline_comparison (sc_view_pipeline (self->view));
  const bool differ = comparison != NULL && !comparison->agree;

  if (comparison == self->asked)
    return;
  self->asked = comparison;
  if (comparison != NULL && comparison->results[SC_SIDE_A]->frame != self->frame)
    {
      self->frame = comparison->results[SC_SIDE_A]->frame;
      gtk_widget_set_visible (self->progress, FALSE);
    }
  if (differ)
    sc_ask (self->diagnoser, sc_inquire_diagnosis,
            (ScInquiry){ .comparison = (ScComparison *) comparison });
  else
    sc_ask_nothing (self->diagnoser);
  if (comparison != NULL)
    gtk_widget_set_visible (self->box, differ);
  gtk_widget_set_sensitive (self->button,
                            differ && comparison->results[SC_SIDE_A]->side.engine != &sc_file_engine
                                && comparison->results[SC_SIDE_B]->side.engine != &sc_file_engine);
  show_diagnosis (self);
}

void
sc_diagnosis_box_shrink (GtkWidget *box, const char *path)
{
  Box *self = sc_part_of (box);

  if (self->asked == NULL)
    return;
  sc_ask (self->shrinker, sc_inquire_case,
          (ScInquiry){ .comparison = (ScComparison *) self->asked, .path = (char *) path });
  show_case (self);
}

GtkWidget *
sc_diagnosis_box_new (ScView *view)
{
  GtkWidget *text = sc_paragraph_new ("diagnosis");
  GtkWidget *progress = sc_paragraph_new ("shrunk");
  GtkWidget *button = g_object_new (
      GTK_TYPE_BUTTON, "label", _ ("Shrink to a Case…"), "action-name", "win.shrink",
      "tooltip-text",
      _ ("Save a small frame on which the sides still disagree (spotcheck-cli shrink)"), NULL);
  GtkWidget *holder = sc_box_new (GTK_ORIENTATION_VERTICAL, 0, button, NULL);
  GtkWidget *box = sc_box_new (GTK_ORIENTATION_VERTICAL, 8, text, holder, progress, NULL);
  Box *self = sc_part_state (box, sizeof *self);

  *self = (Box){ view,
                 box,
                 text,
                 holder,
                 progress,
                 sc_part_background (box, "diagnoser", G_CALLBACK (show_diagnosis), self),
                 sc_part_background (box, "shrinker", G_CALLBACK (show_case), self),
                 NULL,
                 NULL };
  g_object_set (box, "name", "diagnosis-box", "visible", FALSE, "css-classes",
                (const char *[]){ "report", NULL }, NULL);
  gtk_label_set_selectable (GTK_LABEL (text), TRUE);
  gtk_widget_set_visible (progress, FALSE);
  sc_part_watch (box, view, "changed", G_CALLBACK (update), self);
  return box;
}
