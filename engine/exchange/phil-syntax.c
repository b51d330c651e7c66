#include "exchange/phil-syntax.h"

#define MAX_DEPTH 16
#define MAX_NAME 200

typedef struct
{
  const char *text, *next;
  ScPhilFunc found;
  void *data;
} Parser;

static bool
at_line_end (const char *c)
{
  return *c == '\0' || *c == '\n' || *c == '\r';
}

/* Space and comments. */
static void
skip (Parser *parser)
{
  for (parser->next += strspn (parser->next, " \t\r\n;"); *parser->next == '#';
       parser->next += strspn (parser->next, " \t\r\n;"))
    parser->next += strcspn (parser->next, "\r\n");
}

/* A value goes on after a backslash, and on a line that begins with a quote. */
static char *
read_value (Parser *parser, GError **error)
{
  g_autoptr (GString) value = g_string_new (NULL);
  const char *c = parser->next;

  for (;; c++)
    {
      const char *ahead = c + strspn (c, " \t\r\n");

      if (*c == '\\' && at_line_end (c + 1 + strspn (c + 1, " \t")))
        {
          c += strspn (c + 1, " \t\r\n");
          g_string_append_c (value, ' ');
        }
      else if (*ahead == '"' || *ahead == '\'')
        {
          g_string_append_c (value, ' ');
          for (c = ahead + 1; *c != *ahead && *c != '\0'; c++)
            g_string_append_c (value, *c == '\\' && c[1] != '\0' ? *++c : *c);
          if (*c == '\0')
            {
              sc_fail (error, SC_ERROR_CORRUPT, _ ("a quote is never closed"));
              return NULL;
            }
        }
      else if (at_line_end (c) || strchr ("#;{}", *c) != NULL)
        break;
      else
        {
          g_string_append_c (value, *c == '\t' ? ' ' : *c);
          c += g_ascii_isspace (*c) ? strspn (c + 1, " \t") : 0;
        }
    }
  parser->next = c;
  return g_strstrip (g_string_free (g_steal_pointer (&value), FALSE));
}

static bool parse_scope (Parser *parser, const char *prefix, bool is_on, uint32_t depth,
                         GError **error);

static bool
parse_item (Parser *parser, const char *prefix, bool is_on, uint32_t depth, GError **error)
{
  const char *start = parser->next + (*parser->next == '!');
  const size_t length = strspn (start, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.");
  const char *after = start + length + strspn (start + length, " \t\r\n");
  g_autofree char *name = g_strdup_printf ("%s%.*s", prefix, (int) MIN (length, MAX_NAME), start);

  /* A name that begins with a dot is an attribute, such as .help. */
  is_on = is_on && *parser->next != '!' && *start != '.';
  if (length == 0 || (*after != '=' && *after != '{'))
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("“%.*s” is not of the form NAME = VALUE"),
                    (int) MIN (strcspn (start, "\r\n"), 60), start);
  parser->next = after + 1;
  if (*after == '{')
    {
      g_autofree char *inner = g_strconcat (name, ".", NULL);

      return depth < MAX_DEPTH
                 ? parse_scope (parser, inner, is_on, depth + 1, error)
                 : sc_fail (error, SC_ERROR_CORRUPT, _ ("its braces nest too deeply"));
    }

  g_autofree char *value = read_value (parser, error);
  return value != NULL && (!is_on || parser->found (name, value, parser->data, error));
}

static bool
parse_scope (Parser *parser, const char *prefix, bool is_on, uint32_t depth, GError **error)
{
  for (skip (parser); *parser->next != '\0' && *parser->next != '}'; skip (parser))
    if (!parse_item (parser, prefix, is_on, depth, error))
      return false;
  if ((*parser->next == '}') != (depth > 0))
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("its braces do not match"));
  parser->next += depth > 0;
  return true;
}

bool
sc_phil_parse (const char *text, ScPhilFunc found, void *data, GError **error)
{
  Parser parser = { text, text, found, data };
  uint32_t line = 1;

  if (parse_scope (&parser, "", true, 0, error))
    return true;
  for (const char *c = text; c < parser.next; c++)
    line += *c == '\n';
  g_prefix_error (error, _ ("line %u: "), line);
  return false;
}
