#include "exchange/phil-update.h"

#include "exchange/mask-file.h"
#include "exchange/phil-regions.h"
#include "exchange/phil-syntax.h"
#include "io/output.h"

#define MAX_BYTES ((size_t) 64 << 20)

typedef struct
{
  const ScPhilItem *setting;
  const char *value; /* that setting's, as it is typed */
  const char *text;  /* as it was… */
  size_t copied;     /* …of which this much has gone… */
  GString *updated;  /* …to here */
  bool has_last_word;
} Update;

typedef struct
{
  GString *text;
  const char *ours;
} Merge;

static void
append_lines (GString *text, const char *lines)
{
  if (text->len > 0 && text->str[text->len - 1] != '\n')
    g_string_append_c (text, '\n');
  g_string_append (text, lines);
}

/* A shortened name may be another scope's, as unit_cell is, and is left alone. */
static bool
replace_value (const ScPhilItem *item, void *data, G_GNUC_UNUSED GError **error)
{
  Update *update = data;

  if (g_str_equal (update->setting->name, item->name))
    {
      g_string_append_len (update->updated, update->text + update->copied,
                           (gssize) (item->start - update->copied));
      g_string_append (update->updated, update->value);
      update->copied = item->end;
    }
  if (sc_phil_name_matches (update->setting->name, item->name))
    update->has_last_word = update->copied == item->end;
  return true;
}

static bool
merge_setting (const ScPhilItem *setting, void *data, G_GNUC_UNUSED GError **error)
{
  const Merge *merge = data;

  if (sc_phil_is_region (setting))
    return true;
  g_autofree char *value = g_strndup (merge->ours + setting->start, setting->end - setting->start);
  g_autofree char *line = g_strdup_printf ("%s =%s\n", setting->name, value);
  g_autoptr (GString) updated = g_string_new (NULL);
  Update update = { setting, value, merge->text->str, 0, updated, false };

  sc_phil_parse (update.text, replace_value, &update, NULL);
  g_string_append (updated, update.text + update.copied);
  if (!update.has_last_word)
    append_lines (updated, line);
  g_string_assign (merge->text, updated->str);
  return true;
}

/* Empties the lists before our own mask, where an earlier export may have left them. */
static bool
empty_region (const ScPhilItem *item, void *data, G_GNUC_UNUSED GError **error)
{
  Update *update = data;
  const char *mask = strstr (update->text, SC_DIALS_MASK_START);

  if (!sc_phil_is_region (item) || (mask != NULL && update->text + item->start > mask))
    return true;
  g_string_append_len (update->updated, update->text + update->copied,
                       (gssize) (item->start - update->copied));
  g_string_append (update->updated, " None");
  update->copied = item->end;
  return true;
}

/* Settings that may be repeated replace the file's as a whole, and only if there are any. */
void
sc_phil_merge_settings (GString *text, const char *ours)
{
  const char *regions = strstr (ours, SC_PHIL_REGIONS_START);

  sc_phil_parse (ours, merge_setting, &(Merge){ text, ours }, NULL);
  if (regions == NULL || strstr (text->str, regions) != NULL)
    return;

  g_autoptr (GString) updated = g_string_new (NULL);
  Update update = { .text = text->str, .updated = updated };
  sc_phil_parse (update.text, empty_region, &update, NULL);
  g_string_append (updated, update.text + update.copied);

  const char *mask = strstr (updated->str, SC_DIALS_MASK_START);
  if (mask != NULL)
    g_string_insert (updated, mask - updated->str, regions);
  else
    append_lines (updated, regions);
  g_string_assign (text, updated->str);
}

void
sc_phil_merge_both (GString *text, const char *ours)
{
  const char *mask = strstr (ours, SC_DIALS_MASK_START);
  g_autofree char *settings =
      g_strndup (ours, mask != NULL ? (size_t) (mask - ours) : strlen (ours));

  sc_phil_merge_settings (text, settings);
  if (mask != NULL)
    sc_phil_merge_mask (text, mask);
}

void
sc_phil_merge_mask (GString *text, const char *ours)
{
  const char *earlier = strstr (text->str, SC_DIALS_MASK_START);
  const char *end = earlier != NULL ? strstr (earlier, "\n}") : NULL;

  if (end == NULL)
    {
      append_lines (text, ours);
      return;
    }

  /* What the user has added to that scope, other than shapes, stays. */
  const char *body = earlier + strlen (SC_DIALS_MASK_START);
  g_autoptr (GRegex) shapes =
      g_regex_new ("^  (untrusted \\{\\n[^{}]*\\}|(resolution_range =|# For frames of) .*)\\n",
                   G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autofree char *added = g_regex_replace_literal (shapes, body, end + 1 - body, 0, "", 0, NULL);
  g_autofree char *scope =
      g_strdup_printf ("%.*s%s", (int) (strrchr (ours, '}') - ours), ours, added);
  const gssize place = earlier - text->str;

  g_string_insert (g_string_erase (text, place, end + 1 - earlier), place, scope);
}

static bool
pass_over (G_GNUC_UNUSED const ScPhilItem *item, G_GNUC_UNUSED void *data,
           G_GNUC_UNUSED GError **error)
{
  return true;
}

/* As bytes, so that comments in any encoding come through. */
static bool
read_earlier (const char *path, GString *text, GError **error)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, error);

  if (file == NULL)
    return false;
  g_string_append_len (text, g_mapped_file_get_contents (file),
                       (gssize) MIN (g_mapped_file_get_length (file), MAX_BYTES));
  if (strlen (text->str) != g_mapped_file_get_length (file))
    return sc_fail (error, SC_ERROR_UNSUPPORTED, _ ("it is not plain text of up to 64 MB"));
  return sc_phil_parse (text->str, pass_over, NULL, error);
}

bool
sc_phil_save (const char *path, const char *ours, ScPhilMerge *merge, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);

  if (!sc_check_output (path, SC_FILE_PHIL, error))
    return false;
  if (!sc_file_has_content (path))
    g_string_assign (text, ours);
  else if (read_earlier (path, text, error))
    {
      const bool is_from_windows = g_string_replace (text, "\r\n", "\n", 0) > 0;

      merge (text, ours);
      if (is_from_windows)
        g_string_replace (text, "\n", "\r\n", 0);
    }
  else
    {
      g_prefix_error (error, "%s", _ ("nothing is saved, so as not to lose what is there: "));
      sc_error_name_file (error, path);
      return false;
    }

  g_autoptr (GBytes) content = g_bytes_new (text->str, text->len);

  return sc_save (path, SC_FILE_PHIL, content, error);
}
