#include "exchange/phil-regions.h"

#include "algorithms/spots/dispersion/untrusted.h"
#include "core/number.h"

#define UNTRUSTED "spotfinder.filter.untrusted"
#define SCAN_RANGE "spotfinder.scan_range"

static const char *const phil_names[SC_N_UNTRUSTED_KINDS] = {
  UNTRUSTED ".panel",
  UNTRUSTED ".rectangle",
  UNTRUSTED ".circle",
  UNTRUSTED ".polygon",
  UNTRUSTED ".pixel",
  "spotfinder.region_of_interest",
  "spotfinder.filter.resolution_range",
};

static void
add_item (GString **list, const char *panel, const char *kind, const char *numbers)
{
  g_autofree char *joined = g_strdup_printf ("%s%s %s %s", panel != NULL ? "panel " : "",
                                             panel != NULL ? panel : "", kind, numbers);
  g_auto (GStrv) words = g_strsplit_set (joined, " ,()[]\n", -1);
  const char *gap = "; ";

  if (*list == NULL)
    *list = g_string_new (NULL);
  for (char **word = words; *word != NULL; word++)
    if (**word != '\0')
      {
        g_string_append_printf (*list, "%s%s", (*list)->len > 0 ? gap : "", *word);
        gap = " ";
      }
}

/* A scope's panel may follow its shapes, and stands for itself if there are none. */
static void
end_scope (ScPhilRegions *regions)
{
  g_auto (GStrv) shapes = g_strsplit (regions->shapes != NULL ? regions->shapes->str : "", ";", -1);

  for (char **shape = shapes; *shape != NULL; shape++)
    add_item (&regions->untrusted, regions->panel, "", *shape);
  if (shapes[0] == NULL && regions->panel != NULL)
    add_item (&regions->untrusted, regions->panel, "", "");
  g_clear_pointer (&regions->panel, g_free);
  if (regions->shapes != NULL)
    g_string_truncate (regions->shapes, 0);
}

static ScUntrustedKind
kind_of (const ScPhilItem *item)
{
  ScUntrustedKind kind = 0;

  while (kind < SC_N_UNTRUSTED_KINDS && !sc_phil_name_matches (phil_names[kind], item->name))
    kind++;
  return kind;
}

bool
sc_phil_is_region (const ScPhilItem *item)
{
  return kind_of (item) < SC_N_UNTRUSTED_KINDS || sc_phil_name_matches (SCAN_RANGE, item->name);
}

bool
sc_phil_regions_take (ScPhilRegions *regions, const ScPhilItem *item)
{
  const ScUntrustedKind kind = kind_of (item);

  if (!sc_phil_is_region (item))
    return false;
  if (g_ascii_strcasecmp (item->value, "None") == 0)
    return true;
  if (item->scope != regions->scope)
    end_scope (regions);
  regions->scope = item->scope;
  if (kind == SC_N_UNTRUSTED_KINDS)
    add_item (&regions->ranges, NULL, "", item->value);
  else if (kind == SC_UNTRUSTED_PANEL)
    {
      g_free (regions->panel);
      regions->panel = g_strdup (item->value);
    }
  else
    add_item (kind < SC_UNTRUSTED_ROI ? &regions->shapes : &regions->untrusted, NULL,
              sc_untrusted_names[kind], item->value);
  return true;
}

static bool
assign (ScSettings *settings, const char *name, const GString *list, GError **error)
{
  g_autofree char *assignment = list != NULL ? g_strjoin ("=", name, list->str, NULL) : NULL;

  return list == NULL || sc_settings_assign (settings, assignment, error);
}

bool
sc_phil_regions_finish (ScPhilRegions *regions, ScSettings *settings, GError **error)
{
  end_scope (regions);
  return assign (settings, "untrusted", regions->untrusted, error)
         && assign (settings, "scan_range", regions->ranges, error);
}

void
sc_phil_regions_clear (ScPhilRegions *regions)
{
  GString *const lists[] = { regions->untrusted, regions->ranges, regions->shapes };

  for (size_t i = 0; i < G_N_ELEMENTS (lists); i++)
    if (lists[i] != NULL)
      g_string_free (lists[i], TRUE);
  g_free (regions->panel);
}

void
sc_phil_regions_write (const ScSettings *settings, GString *text)
{
  g_autoptr (GArray) shapes = sc_untrusted_parse (sc_settings_text (settings, "untrusted"));
  g_auto (GStrv) ranges = g_strsplit (sc_settings_text (settings, "scan_range"), ";", -1);

  if (ranges[0] != NULL || shapes->len > 0)
    g_string_append (text, SC_PHIL_REGIONS_START);
  for (char **range = ranges; *range != NULL; range++)
    g_string_append_printf (text, SCAN_RANGE " = %s\n", g_strstrip (*range));
  for (guint i = 0; i < shapes->len; i++)
    {
      const ScUntrusted *shape = &g_array_index (shapes, ScUntrusted, i);
      const bool is_scoped = shape->kind < SC_UNTRUSTED_ROI;

      if (is_scoped)
        g_string_append_printf (text, UNTRUSTED " {\n  panel = %u\n", shape->panel);
      if (shape->count > 0)
        g_string_append_printf (text, is_scoped ? "  %s =" : "%s =",
                                is_scoped ? sc_untrusted_names[shape->kind]
                                          : phil_names[shape->kind]);
      for (uint32_t k = 0; k < shape->count; k++)
        g_string_append_printf (text, " %s%s", sc_format_exact (shape->numbers[k]).text,
                                k + 1 == shape->count ? "\n" : "");
      if (is_scoped)
        g_string_append (text, "}\n");
    }
}
