#include "widgets/dialogs.h"

#include "run/inventory.h"
#include "widgets/parts.h"

typedef struct
{
  GtkWindow *parent;
  GtkFileChooserNative *dialog;
  ScFilesChosen chosen;
} Choice;

static const char choice_key[] = "sc-choice";

static void
choice_free (void *data)
{
  Choice *choice = data;

  gtk_native_dialog_destroy (GTK_NATIVE_DIALOG (choice->dialog));
  g_object_unref (choice->dialog);
  g_free (choice);
}

static void
file_chosen (Choice *choice, int response)
{
  g_autoptr (GListModel) files =
      response == GTK_RESPONSE_ACCEPT
          ? gtk_file_chooser_get_files (GTK_FILE_CHOOSER (choice->dialog))
          : NULL;

  /* The answer may close the parent. */
  g_autoptr (GtkWindow) parent = g_object_ref (choice->parent);

  g_object_steal_data (G_OBJECT (parent), choice_key);
  if (files != NULL)
    choice->chosen (parent, files);
  choice_free (choice);
}

void
sc_choose_files (GtkWindow *parent, const char *title, const char *near,
                 GtkFileChooserAction action, ScFilesChosen chosen)
{
  Choice *choice = g_new (Choice, 1);
  g_autofree char *folder_path = near != NULL && g_file_test (near, G_FILE_TEST_EXISTS)
                                     ? g_path_get_dirname (near)
                                     : g_get_current_dir ();
  g_autoptr (GFile) folder = g_file_new_for_path (folder_path);

  *choice = (Choice){ parent,
                      gtk_file_chooser_native_new (
                          title, parent, action,
                          action == GTK_FILE_CHOOSER_ACTION_SAVE ? _ ("_Save") : _ ("_Open"),
                          _ ("_Cancel")),
                      chosen };
  g_object_set_data_full (G_OBJECT (parent), choice_key, choice, choice_free);
  if (action != GTK_FILE_CHOOSER_ACTION_SAVE)
    gtk_file_chooser_set_select_multiple (GTK_FILE_CHOOSER (choice->dialog), TRUE);
  else
    gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (choice->dialog), near);
  gtk_file_chooser_set_current_folder (GTK_FILE_CHOOSER (choice->dialog), folder, NULL);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (choice->dialog), TRUE);
  g_signal_connect_swapped (choice->dialog, "response", G_CALLBACK (file_chosen), choice);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (choice->dialog));
}

void
sc_show_about (GtkWindow *parent)
{
  g_autofree char *engine = sc_inventory ();
  g_autofree char *report =
      g_strdup_printf ("%sWindow: GTK %u.%u.%u, libadwaita %u.%u.%u, %s, %s, scale %d\n", engine,
                       gtk_get_major_version (), gtk_get_minor_version (), gtk_get_micro_version (),
                       adw_get_major_version (), adw_get_minor_version (), adw_get_micro_version (),
                       G_OBJECT_TYPE_NAME (gtk_widget_get_display (GTK_WIDGET (parent))),
                       G_OBJECT_TYPE_NAME (gtk_native_get_renderer (GTK_NATIVE (parent))),
                       gtk_widget_get_scale_factor (GTK_WIDGET (parent)));

  adw_show_about_window (
      parent, "name", "about", "application-name", "Spotcheck", "application-icon", SC_APP_ID,
      "debug-info", report, "debug-info-filename", "spotcheck-report.txt", "translator-credits",
      _ ("translator-credits"), "version", SC_VERSION, "license-type", GTK_LICENSE_MIT_X11,
      "comments",
      _ ("Runs two spot finders side by side on detector frames, and shows where they differ."),
      NULL);
}

char *
sc_first_path (GListModel *files)
{
  g_autoptr (GFile) file = g_list_model_get_item (files, 0);

  return file != NULL ? g_file_get_path (file) : NULL;
}

GdkRGBA
sc_text_colour (GtkWidget *widget)
{
  GdkRGBA colour;

  gtk_style_context_get_color (gtk_widget_get_style_context (widget), &colour);
  return colour;
}

typedef struct
{
  GtkWindow *parent;
  ScAnswered answered;
} Question;

static void
responded (const Question *question, const char *response)
{
  const Question asked = *question;

  if (!g_str_equal (response, "cancel"))
    asked.answered (asked.parent, g_str_equal (response, "safe"));
}

/* Its answer would act on what a later question is about. */
static void
withdraw_questions (GtkWindow *parent)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (const GList *item = windows; item != NULL; item = item->next)
    if (ADW_IS_MESSAGE_DIALOG (item->data) && gtk_window_get_transient_for (item->data) == parent)
      gtk_window_close (item->data);
}

void
sc_ask_user (GtkWindow *parent, const char *heading, const char *body, const char *risky,
             const char *safe, ScAnswered answered)
{
  withdraw_questions (parent);

  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (parent, heading, body));
  Question *question = sc_part_state (GTK_WIDGET (dialog), sizeof *question);

  *question = (Question){ parent, answered };
  gtk_widget_set_name (GTK_WIDGET (dialog), "question");
  adw_message_dialog_add_responses (dialog, "cancel", _ ("_Cancel"), "risky", risky, NULL);
  adw_message_dialog_set_response_appearance (dialog, "risky", ADW_RESPONSE_DESTRUCTIVE);
  if (safe != NULL)
    {
      adw_message_dialog_add_response (dialog, "safe", safe);
      adw_message_dialog_set_response_appearance (dialog, "safe", ADW_RESPONSE_SUGGESTED);
    }
  adw_message_dialog_set_default_response (dialog, safe != NULL ? "safe" : "cancel");
  adw_message_dialog_set_close_response (dialog, "cancel");
  g_signal_connect_swapped (dialog, "response", G_CALLBACK (responded), question);
  gtk_window_present (GTK_WINDOW (dialog));
}
