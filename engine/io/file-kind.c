#include "io/file-kind.h"

#include "io/event-file.h"
#include "io/format.h"
#include "io/hdf5/hdf5.h"
#include "io/paths.h"

#include <sys/stat.h>

#define HEAD_BYTES (64 << 10)
#define SIGNATURE_REACH 1024

static const struct
{
  const char *label;
  const char *endings[7];
  bool is_edited;
} kinds[SC_N_FILE_KINDS] = {
  [SC_FILE_NOTHING] = { .label = N_ ("an empty file") },
  [SC_FILE_UNKNOWN] = { .label = N_ ("a file of an unknown kind") },
  [SC_FILE_TEXT] = { .label = N_ ("some other text") },
  [SC_FILE_OTHER_DOCUMENT] = { .label = N_ ("another program’s document") },
  [SC_FILE_FRAMES] = { .label = N_ ("a file of detector data") },
  [SC_FILE_EVENT] = { .label = N_ ("a tracker event") },
  [SC_FILE_XDS_INPUT] = { .label = N_ ("a whole XDS.INP") },
  [SC_FILE_COMPUTED_IMAGE] = { .label = N_ ("a computed image") },
  [SC_FILE_CASE] = { .label = N_ ("a case") },
  [SC_FILE_SCAN] = { .label = N_ ("a scan") },
  [SC_FILE_SPOTS] = { N_ ("a spot list"), { ".csv", ".json", ".xds", ".refl" }, false },
  [SC_FILE_SEEDS] = { N_ ("a list of seeds"), { ".csv", ".json" }, false },
  [SC_FILE_PICTURE] = { N_ ("a picture"), { ".png", ".svg", ".pdf" }, false },
  [SC_FILE_PLOT] = { N_ ("a plot’s numbers"), { ".csv" }, false },
  [SC_FILE_JUNIT] = { N_ ("a JUnit report"), { ".xml" }, false },
  [SC_FILE_BATTERY] = { N_ ("a run of a battery"), { ".json" }, false },
  [SC_FILE_REPORT] = { N_ ("a battery’s report"), { ".html" }, false },
  [SC_FILE_MASK] = { N_ ("a mask"), { ".json" }, true },
  [SC_FILE_WORKSPACE] = { N_ ("a workspace"), { ".json" }, true },
  [SC_FILE_PRESETS] = { N_ ("a file of presets"), { ".json" }, true },
  [SC_FILE_PHIL] = { N_ ("a file of settings for DIALS"), { ".phil" }, true },
  [SC_FILE_XDS_MASK] = { N_ ("a mask for XDS"), { ".inp" }, false },
  [SC_FILE_XDS_SETTINGS] = { N_ ("a file of settings for XDS"), { ".inp" }, false },
  [SC_FILE_CRYSTFEL_FLAGS] = { N_ ("a file of flags for CrystFEL"), { ".flags" }, false },
  [SC_FILE_JUNGFRAUJOCH] = { N_ ("a file of settings for Jungfraujoch"), { ".json" }, false },
};

#define JSON_WITH(member) "^\\s*+\\{.*" member
/* Every line is a comment or has one of the keywords. The last may have been cut off. */
#define XDS_ONLY(keywords) "^(?:\\s*+(?:!|(?:" keywords ")=)[^\\n=]*+(?:\\n|$))++[^\\n]*$"

/* The first pattern that the start of a text matches gives its kind. */
static const struct
{
  ScFileKind kind;
  const char *pattern;
} signs[] = {
  { SC_FILE_WORKSPACE, JSON_WITH ("\"format\"\\s*:\\s*\"spotcheck-workspace\"") },
  { SC_FILE_BATTERY, JSON_WITH ("\"format\"\\s*:\\s*\"spotcheck-battery\"") },
  { SC_FILE_OTHER_DOCUMENT, JSON_WITH ("\"datasets\"\\s*:\\s*\\[") },
  { SC_FILE_REPORT, "^<!DOCTYPE html>\\s*<meta name=\"generator\" content=\"Spotcheck" },
  { SC_FILE_MASK, JSON_WITH ("\"format\"\\s*:\\s*\"spotcheck-mask\"") },
  { SC_FILE_PRESETS, JSON_WITH ("(\"spotcheck-settings\"|\"presets\"\\s*:)") },
  { SC_FILE_SPOTS, JSON_WITH ("\"spots\"\\s*:\\s*\\[") },
  { SC_FILE_SEEDS, JSON_WITH ("\"seeds\"\\s*:\\s*\\[") },
  { SC_FILE_PRESETS, "^\\s*+\\{\\s*\"(algorithm|settings)\"\\s*:" },
  { SC_FILE_JUNGFRAUJOCH, "^\\s*+\\{[^{]*\"signal_to_noise_threshold\"" },
  { SC_FILE_PICTURE, "^\\s*+(<\\?xml[^>]*>\\s*)?<svg" },
  { SC_FILE_JUNIT, "^\\s*+(<\\?xml[^>]*>\\s*)?<testsuite" },
  { SC_FILE_OTHER_DOCUMENT, "^\\s*+([{[<]|#!|CrystFEL stream format)" },
  { SC_FILE_XDS_MASK, "^! A mask from "
                      "Spotcheck[^\\n]*+\\n(?:! For "
                      "frames[^\\n]*+\\n)?(?:(?:UNTRUSTED_[A-Z]++|EXCLUDE_RESOLUTION_RANGE)=[^\\n="
                      "]*+\\n)*+[^\\n]*$" },
  { SC_FILE_XDS_SETTINGS,
    "^(?=.*BACKGROUND_PIXEL=)" XDS_ONLY (
        "(?:SIGNAL|STRONG|BACKGROUND)_PIXEL|NB[XY]|UNTRUSTED_[A-Z]++|SPOT_MAXIMUM-CENTROID|"
        "MINIMUM_NUMBER_OF_PIXELS_IN_A_SPOT|(?:IN|EX)CLUDE_RESOLUTION_RANGE") },
  { SC_FILE_XDS_INPUT, "(?m)^[ \\t]*+(NAME_TEMPLATE_OF_DATA_FRAMES|JOB|[A-Z]++_[-A-Z_]++)=" },
  { SC_FILE_CRYSTFEL_FLAGS, "^--peaks=[^\\n]*+\\s*$" },
  { SC_FILE_PLOT, "^point,\"" },
  { SC_FILE_SEEDS, "^(# )?bottom.middle.top" },
  { SC_FILE_SPOTS, "^x[,;\\t]y[,;\\t\\r\\n]" },
  { SC_FILE_SPOTS, "^([ \\t]*+-?\\d++\\.\\d*+){4}" },
  { SC_FILE_PHIL, "(?m)^(Showing configuration parameters|\\AThe following parameters have been)" },
  { SC_FILE_PHIL, "^(\\s*+#[^\\n]*+)*+\\s*+(include |!?[A-Za-z_][\\w.]*+\\s*+[={.])" },
  /* Two rows of a table. */
  { SC_FILE_OTHER_DOCUMENT, "([,;\\t])[^\\n]*+\\n[^\\n]*\\1" },
};

static bool
has_bytes (const GString *head, size_t reach, const char *text)
{
  return memmem (head->str, MIN (head->len, reach), text, strlen (text)) != NULL;
}

static ScFileKind
kind_of_text (const GString *head)
{
  const bool is_utf16 =
      g_str_has_prefix (head->str, "\xff\xfe") || g_str_has_prefix (head->str, "\xfe\xff");
  g_autoptr (GString) ascii = g_string_new (NULL);

  for (const uint8_t *c = (uint8_t *) head->str; c < (uint8_t *) head->str + head->len; c++)
    {
      if (*c < ' ' && strchr ("\t\n\f\r\033", *c) == NULL)
        return SC_FILE_UNKNOWN;
      if (*c == 0 && !is_utf16)
        return SC_FILE_UNKNOWN;
      if (*c != 0 && *c < 0x80)
        g_string_append_c (ascii, (char) *c);
    }
  for (size_t i = 0; i < G_N_ELEMENTS (signs); i++)
    if (g_regex_match_simple (signs[i].pattern, ascii->str, G_REGEX_DOTALL, 0))
      return signs[i].kind;
  return SC_FILE_TEXT;
}

/* Opening an HDF5 file costs a process, so that is kept for those whose start has one of the names
 * that results have. */
static ScFileKind
kind_of_image (const char *path, const ScFormat *format, const GString *head)
{
  static const char *const names[] = { "spotcheck", SC_COMPUTED_SIGNATURE, "result_1", "dials" };

  if (format != &sc_hdf5_format)
    return has_bytes (head, SIGNATURE_REACH, SC_COMPUTED_SIGNATURE) ? SC_FILE_COMPUTED_IMAGE
                                                                    : SC_FILE_FRAMES;
  for (size_t i = 0; i < G_N_ELEMENTS (names); i++)
    if (has_bytes (head, HEAD_BYTES, names[i]))
      return sc_hdf5_kind (path);
  return SC_FILE_FRAMES;
}

/* Of a DIALS table, whose columns' names lie among their data. */
static bool
is_indexed (const char *path)
{
  static const char column[] = "miller_index";
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, NULL);

  return file == NULL
         || memmem (g_mapped_file_get_contents (file), g_mapped_file_get_length (file), column,
                    strlen (column))
                != NULL;
}

ScFileKind
sc_file_kind (const char *path)
{
  g_autoptr (ScInput) input = sc_input_peek (path, NULL);
  g_autoptr (GString) head = g_string_set_size (g_string_new (NULL), HEAD_BYTES);
  const int64_t size =
      input != NULL ? sc_input_read_some (input, 0, head->str, HEAD_BYTES, NULL) : -1;
  struct stat status;

  if (size < 0)
    return stat (path, &status) != 0 || status.st_size == 0 ? SC_FILE_NOTHING : SC_FILE_UNKNOWN;
  g_string_truncate (head, (size_t) size);

  const ScFormat *format = sc_format_of (input, NULL);

  if (format != NULL)
    return kind_of_image (path, format, head);
  if (has_bytes (head, 40, "dials::af::reflection_table"))
    return is_indexed (path) ? SC_FILE_OTHER_DOCUMENT : SC_FILE_SPOTS;
  /* Ours have cairo's marks. Another may be a paper, or a mask. */
  if (g_str_has_prefix (head->str, "%PDF-"))
    return has_bytes (head, 16, "%\xb5\xed\xae\xfb") ? SC_FILE_PICTURE : SC_FILE_OTHER_DOCUMENT;
  if (g_str_has_prefix (head->str, "\x89PNG"))
    return has_bytes (head, 41, "bKGD") ? SC_FILE_PICTURE : SC_FILE_OTHER_DOCUMENT;
  return sc_is_event_file (path) ? SC_FILE_EVENT : kind_of_text (head);
}

const char *
sc_file_kind_label (ScFileKind kind)
{
  return _ (kinds[kind].label);
}

bool
sc_file_kind_fits_name (ScFileKind kind, const char *path)
{
  return sc_path_ending (path, kinds[kind].endings) != NULL;
}

bool
sc_file_kind_is_edited (ScFileKind kind)
{
  return kinds[kind].is_edited;
}
