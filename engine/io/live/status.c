/* A receiver's status in words. */
#include "core/number.h"
#include "io/live/receiver.h"

static void
add_count (GString *text, const char *format, double count)
{
  if (count == 0)
    return;
  g_string_append (text, " · ");
  g_string_append_printf (text, format, sc_format_count (count).text);
}

static void
add_series (GString *text, const ScLiveStatus *status)
{
  const ScNumberText number =
      sc_format_exact (isnan (status->series) ? status->n_series : status->series);

  g_string_append_printf (text, status->has_ended ? _ ("Series %s has ended") : _ ("Series %s"),
                          number.text);
  g_string_append (text, " · ");
  if (status->planned > 0)
    g_string_append_printf (text, _ ("%s of %s images"), sc_format_count (status->images).text,
                            sc_format_count (status->planned).text);
  else
    g_string_append_printf (text, ngettext ("%s image", "%s images", status->images),
                            sc_format_count (status->images).text);
  if (status->joined_late)
    g_string_append_printf (text, " · %s", _ ("joined late, so without geometry"));
  add_count (text, _ ("%s not sent to us"), status->missing);
  add_count (text, _ ("%s out of order"), status->disordered);
}

char *
sc_live_status_text (const ScLiveStatus *status)
{
  GString *text = g_string_new (NULL);

  if (status->link == SC_LINK_CONNECTING)
    g_string_append (text, _ ("Connecting…"));
  else if (status->link == SC_LINK_LOST)
    g_string_append (text, _ ("The source has gone; trying again…"));
  else if (status->link == SC_LINK_PAUSED)
    g_string_append (text, _ ("Paused"));
  else if (status->n_series == 0)
    g_string_append (text, _ ("Connected; waiting for a series"));
  else
    add_series (text, status);
  if (*status->trouble != '\0' && status->link != SC_LINK_PAUSED)
    g_string_append_printf (text, " (%s)", status->trouble);
  add_count (text, ngettext ("%s bad message", "%s bad messages", status->bad),
             (double) status->bad);
  if (status->bad > 0)
    g_string_append_printf (text, " (%s)", status->last_bad);

  g_autofree char *bytes = g_string_free (text, FALSE);
  return sc_printable (bytes);
}
