#include "io/format.h"

#include "io/cbf/cbf.h"
#include "io/demo/demo.h"

static const ScFormat *const formats[] = { &sc_cbf_format };

ScReader *
sc_reader_open (const char *path, GError **error)
{
  uint8_t head[SC_PROBE_BYTES + 1] = { 0 };

  if (g_str_has_prefix (path, SC_DEMO_PREFIX))
    return sc_demo_open (path + strlen (SC_DEMO_PREFIX), error);

  g_autoptr (ScInput) input = sc_input_open (path, error);
  if (input == NULL || sc_input_read_some (input, 0, head, SC_PROBE_BYTES, error) < 0)
    return NULL;

  g_autoptr (GString) known = g_string_new (NULL);
  for (size_t i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      if (formats[i]->recognises (head))
        return formats[i]->open (g_steal_pointer (&input), error);
      g_string_append_printf (known, "%s%s", i > 0 ? ", " : "", formats[i]->name);
    }
  sc_fail (error, SC_ERROR_UNSUPPORTED,
           _("not a detector image in a known format (%s)"), known->str);
  return NULL;
}
