#include "algorithms/lattice/cell.h"

#include "core/number.h"

#define MOST_ROUNDS 100
#define LONGEST_AXIS 5000

/* Primitive axes, in sixths of the centred cell's. */
static const struct
{
  char letter;
  ScMatrix sixths;
} centrings[] = {
  /* clang-format off */
  { 'P', { { { 6, 0, 0 }, { 0, 6, 0 }, { 0, 0, 6 } } } },
  { 'A', { { { 6, 0, 0 }, { 0, 6, 0 }, { 0, 3, 3 } } } },
  { 'B', { { { 6, 0, 0 }, { 0, 6, 0 }, { 3, 0, 3 } } } },
  { 'C', { { { 6, 0, 0 }, { 3, 3, 0 }, { 0, 0, 6 } } } },
  { 'I', { { { 6, 0, 0 }, { 0, 6, 0 }, { 3, 3, 3 } } } },
  { 'F', { { { 3, 3, 0 }, { 0, 3, 3 }, { 3, 0, 3 } } } },
  { 'R', { { { 6, 0, 0 }, { 0, 6, 0 }, { 4, 2, 2 } } } },
  { 'H', { { { 6, 0, 0 }, { 0, 6, 0 }, { 4, 2, 2 } } } },
  /* clang-format on */
};

static int
compare_lengths (const void *a, const void *b)
{
  return (sc_dot3 (a, a) > sc_dot3 (b, b)) - (sc_dot3 (a, a) < sc_dot3 (b, b));
}

/* Takes multiples of a and b from @axis, if that makes it shorter. */
static bool
shorten (double *axis, const ScMatrix *basis, double of_a, double of_b)
{
  double shorter[3];

  for (size_t i = 0; i < 3; i++)
    shorter[i] = axis[i] - of_a * basis->m[0][i] - of_b * basis->m[1][i];
  if (!(sc_dot3 (shorter, shorter) < sc_dot3 (axis, axis) * (1 - 1e-9)))
    return false;
  memcpy (axis, shorter, sizeof shorter);
  return true;
}

static bool
shorten_any (ScMatrix *basis)
{
  double (*m)[3] = basis->m;
  const double aa = sc_dot3 (m[0], m[0]), ab = sc_dot3 (m[0], m[1]), bb = sc_dot3 (m[1], m[1]);
  const double ac = sc_dot3 (m[0], m[2]), bc = sc_dot3 (m[1], m[2]);
  const double of_a = rint ((ac * bb - bc * ab) / (aa * bb - ab * ab));
  const double of_b = rint ((bc * aa - ac * ab) / (aa * bb - ab * ab));

  if (shorten (m[1], basis, rint (ab / aa), 0) || shorten (m[2], basis, of_a, of_b))
    return true;
  for (int32_t i = -1; i <= 1; i++)
    for (int32_t j = -1; j <= 1; j++)
      if (shorten (m[2], basis, of_a + i, of_b + j))
        return true;
  return false;
}

ScMatrix
sc_cell_reduce (ScMatrix basis)
{
  for (uint32_t round = 0; round < MOST_ROUNDS; round++)
    {
      qsort (basis.m, 3, sizeof basis.m[0], compare_lengths);
      if (!shorten_any (&basis))
        break;
    }
  return sc_scaled (basis, copysign (1, sc_determinant (basis)));
}

static bool
build (const double *n, ScMatrix *basis)
{
  const double alpha = n[3] * G_PI / 180, beta = n[4] * G_PI / 180, gamma = n[5] * G_PI / 180;
  const double y = (cos (alpha) - cos (beta) * cos (gamma)) / sin (gamma);
  const double z_squared = sin (beta) * sin (beta) - y * y;

  for (size_t i = 0; i < 3; i++)
    if (n[i] < 1 || n[i] > LONGEST_AXIS || n[3 + i] <= 0 || n[3 + i] >= 180)
      return false;
  *basis = (ScMatrix){ { { n[0], 0, 0 },
                         { n[1] * cos (gamma), n[1] * sin (gamma), 0 },
                         { n[2] * cos (beta), n[2] * y, n[2] * sqrt (z_squared) } } };
  return z_squared > 1e-4;
}

bool
sc_cell_parse (const char *text, ScMatrix *basis, GError **error)
{
  g_autofree char *numbers = g_strstrip (g_strdup (text));
  const size_t length = strlen (numbers);
  char letter = 'P';
  double n[6];

  if (length > 0 && g_ascii_isalpha (numbers[length - 1]))
    {
      letter = g_ascii_toupper (numbers[length - 1]);
      numbers[length - 1] = '\0';
    }
  if (sc_parse_numbers (g_strstrip (g_strdelimit (numbers, ",;", ' ')), n, 6) != 6)
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("“%s” is not a cell: give a,b,c,α,β,γ in Å and degrees, and a centring "
                       "letter unless it is P"),
                    text);
  if (!build (n, basis))
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("no cell has the lengths and angles “%s”"), text);
  for (size_t i = 0; i < G_N_ELEMENTS (centrings); i++)
    if (centrings[i].letter == letter)
      {
        *basis = sc_cell_reduce (sc_product (sc_scaled (centrings[i].sixths, 1.0 / 6), *basis));
        return true;
      }
  return sc_fail (error, SC_ERROR_ARGUMENT,
                  _ ("there is no centring %c: choose from P, A, B, C, I, F and R"), letter);
}

void
sc_cell_numbers (ScMatrix basis, double *numbers)
{
  for (size_t i = 0; i < 3; i++)
    {
      const double *u = basis.m[(i + 1) % 3], *v = basis.m[(i + 2) % 3];

      numbers[i] = sc_length3 (basis.m[i]);
      numbers[3 + i] = acos (sc_dot3 (u, v) / (sc_length3 (u) * sc_length3 (v))) * 180 / G_PI;
    }
}

char *
sc_cell_text (ScMatrix basis)
{
  double n[6];

  sc_cell_numbers (basis, n);
  return g_strdup_printf ("%.1f %.1f %.1f Å, %.1f %.1f %.1f°", n[0], n[1], n[2], n[3], n[4], n[5]);
}

uint32_t
sc_cell_multiple (ScMatrix a, ScMatrix b)
{
  ScMatrix ratio = sc_product (a, sc_inverse (b));

  for (size_t i = 0; i < 9; i++)
    {
      double *entry = &ratio.m[i / 3][i % 3];

      if (!(fabs (*entry - rint (*entry)) < 0.1))
        return 0;
      *entry = rint (*entry);
    }
  return (uint32_t) fmin (fabs (sc_determinant (ratio)), UINT32_MAX);
}

bool
sc_cell_resembles (ScMatrix basis, ScMatrix cell, double share)
{
  ScMatrix apart = sc_turned_onto (cell, basis);

  for (size_t i = 0; i < 3; i++)
    {
      for (size_t j = 0; j < 3; j++)
        apart.m[i][j] -= basis.m[i][j];
      if (!(sc_length3 (apart.m[i]) < share * sc_length3 (cell.m[i])))
        return false;
    }
  return true;
}
