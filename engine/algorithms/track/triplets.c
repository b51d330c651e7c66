#include "algorithms/track/triplets.h"

#include "core/number.h"

#define MEV_A_TESLA_MM 0.299792458
/* Of one middle, and of all if each did as much. */
#define MOST_PAIRS 5e7
#define MOST_PAIRS_IN_ALL 4e11
#define MOST_CONFIRMATIONS 4e6
#define MOST_CONFIRMATIONS_IN_ALL 2e10

#define CUT(key, title, text, units, least, most, value, from, to)                                 \
  .name = (key), .label = (title), .help = (text), .unit = (units), .min = (least), .max = (most), \
  .initial = (value), .decimals = SC_ANY_DECIMALS, .slider_min = (from), .slider_max = (to)
#define SWITCH(key, title, text, value)                                                            \
  .name = (key), .label = (title), .help = (text), .kind = SC_SETTING_SWITCH, .max = 1,            \
  .initial = (value)

enum
{
  MIN_PT,
  B_FIELD,
  R_MAX,
};

static const ScSettingSpec specs[] = {
  [MIN_PT] = { CUT ("min_pt", N_ ("Least pT"),
                    N_ ("Triplets of less transverse momentum are dropped"), N_ ("MeV"), 0.001, 1e7,
                    500, 200, 5000),
               .slider_logarithmic = true },
  [B_FIELD] = { CUT ("b_field", N_ ("Field"), N_ ("The magnetic field along z"), N_ ("T"), 0.000001,
                     100, 2, 0.4, 4),
                .is_rare = true },
  [R_MAX] = { CUT ("r_max", N_ ("Outermost radius"),
                   N_ ("Points farther from the beam are left out"), N_ ("mm"), 1, 1e5, 160, 40,
                   520),
              .is_rare = true },
  { CUT ("impact_max", N_ ("Largest impact"),
         N_ ("How far from the beam a triplet’s circle may pass"), N_ ("mm"), 0, 1e5, 10, 0, 24) },
  { CUT ("collision_z", N_ ("Collision region"),
         N_ ("A doublet must point to within this of z = 0"), N_ ("mm"), 0, 1e6, 250, 0, 480) },
  { CUT ("sigma_scattering", N_ ("Scattering allowed"),
         N_ ("By how many deviations of scattering the two slopes may differ"), N_ ("σ"), 0, 1000,
         1, 0, 6) },
  { .name = "max_seeds",
    .label = N_ ("Seeds a middle"),
    .help = N_ ("A middle point keeps at most one more seed than this"),
    .max = 1000,
    .initial = 10,
    .slider_max = 20 },
  { SWITCH ("window", N_ ("Sliding window"),
            N_ ("End each scan of the tops early, as ACTS does, which loses a few good triplets"),
            1) },
  { SWITCH ("experiment_cuts", N_ ("Experiment’s cuts"),
            N_ ("Weigh and select seeds as ACTS does for ATLAS"), 1) },
  { SWITCH ("drop_duplicates", N_ ("Drop duplicate points"),
            N_ ("Leave out a point that repeats an earlier one, and number the rest anew"), 0),
    .is_rare = true },
  { CUT ("delta_r_min", N_ ("Least radial gap"), N_ ("Between the two points of a doublet"),
         N_ ("mm"), 0.01, 1e5, 5, 1, 61),
    .is_rare = true, .at_most = "delta_r_max" },
  { CUT ("delta_r_max", N_ ("Largest radial gap"), N_ ("Between the two points of a doublet"),
         N_ ("mm"), 0.01, 1e5, 160, 20, 260),
    .is_rare = true },
  { CUT ("middle_r_min", N_ ("Innermost middle"),
         N_ ("The radii at which a point is tried as a middle"), N_ ("mm"), 0.01, 1e5, 60, 10, 250),
    .is_rare = true, .at_most = "middle_r_max" },
  { CUT ("middle_r_max", N_ ("Outermost middle"),
         N_ ("The radii at which a point is tried as a middle"), N_ ("mm"), 0.01, 1e5, 120, 60,
         300),
    .is_rare = true },
  { CUT ("cot_theta_max", N_ ("Largest slope"), N_ ("Of a doublet, as Δz over Δr"), NULL, 0.001,
         1e4, 7.40627, 0.5, 12.5),
    .is_rare = true },
  { CUT ("z_min", N_ ("Least z"), N_ ("Points beyond it are left out"), N_ ("mm"), -1e6, 1e6, -2800,
         0, 0),
    .is_rare = true, .at_most = "z_max" },
  { CUT ("z_max", N_ ("Largest z"), N_ ("Points beyond it are left out"), N_ ("mm"), -1e6, 1e6,
         2800, 0, 0),
    .is_rare = true },
  { CUT ("beam_x", N_ ("Beam x"), N_ ("Where the beam line is"), N_ ("mm"), -1e4, 1e4, -0.5, 0, 0),
    .is_rare = true },
  { CUT ("beam_y", N_ ("Beam y"), N_ ("Where the beam line is"), N_ ("mm"), -1e4, 1e4, -0.5, 0, 0),
    .is_rare = true },
  { CUT ("rad_length", N_ ("Material"),
         N_ ("The radiation lengths that a track crosses between points"), NULL, 1e-9, 100, 0.05, 0,
         0),
    .is_rare = true },
  { CUT ("max_pt_scattering", N_ ("Highest pT for scattering"),
         N_ ("Stiffer tracks are allowed the scattering of this one"), N_ ("MeV"), 0.001, 1e9,
         10000, 0, 0),
    .is_rare = true },
  { .name = "max_cells",
    .label = N_ ("First cells only"),
    .help = N_ ("Take middles only from this many cells of the grid"),
    .max = UINT32_MAX,
    .initial = NAN,
    .unset_word = "all",
    .slider_min = 1,
    .slider_max = 500,
    .slider_logarithmic = true,
    .is_rare = true },
  { CUT ("max_work", N_ ("Most work"),
         N_ ("Without a GPU, refuse an event that takes more billions of steps than this"), NULL,
         0.001, 1e6, 3, 1, 100),
    .is_rare = true },
  { CUT ("gpu_memory", N_ ("GPU memory"),
         N_ ("The share of the GPU’s memory to use; work that needs more is batched"), N_ ("%"),
         0.000001, 100, 80, 0.001, 100),
    .slider_logarithmic = true, .group = SC_GROUP_KERNEL },
};

static bool
check (const double *values, GError **error)
{
  const double radius = values[MIN_PT] / (MEV_A_TESLA_MM * values[B_FIELD]);

  return radius >= values[R_MAX] / 2
         || sc_fail (error, SC_ERROR_ARGUMENT,
                     _ ("a track of min_pt curls up within %.0f mm in this b_field, and never "
                        "reaches r_max"),
                     2 * radius);
}

const ScAlgorithm sc_triplets_algorithm = {
  .name = "triplets",
  .label = N_ ("Triplet seeding"),
  .summary = N_ ("Seeds of three space points that could lie on a helix from the beam, as in ACTS"),
  .settings = { specs, G_N_ELEMENTS (specs), check },
  .is_for_events = true,
};

double
sc_momentum_a_mm (const ScSettings *settings)
{
  return MEV_A_TESLA_MM * settings->values[B_FIELD];
}

ScSeedCuts
sc_seed_cuts (const ScSettings *settings, uint32_t n_middles)
{
  const double k = sc_momentum_a_mm (settings);
  const double material = sc_settings_get (settings, "rad_length");
  const double scatter = sc_settings_get (settings, "sigma_scattering")
                         * (13.6 * sqrt (material) * (1 + 0.038 * log (material)));
  const double max_pt = sc_settings_get (settings, "max_pt_scattering");
  const bool has_experiment_cuts = sc_settings_get (settings, "experiment_cuts") != 0;
  const uint32_t most_seeds = (uint32_t) sc_settings_get (settings, "max_seeds") + 1;

  return (ScSeedCuts){
    .delta_r_min = (float) sc_settings_get (settings, "delta_r_min"),
    .delta_r_max = (float) sc_settings_get (settings, "delta_r_max"),
    .collision_z = (float) sc_settings_get (settings, "collision_z"),
    .cot_theta_max = (float) sc_settings_get (settings, "cot_theta_max"),
    .impact_max = (float) sc_settings_get (settings, "impact_max"),
    .momentum_a_mm = (float) k,
    .twice_max_pt = 2 * (float) max_pt,
    .least_diameter_squared = (float) pow (2 * settings->values[MIN_PT] / k, 2),
    .scatter_at_min_pt = (float) pow (scatter / settings->values[MIN_PT], 2),
    .scatter_a_curvature = (float) pow (2 * scatter / k, 2),
    .scatter_at_max_pt = (float) pow (scatter / max_pt, 2),
    .ranks = has_experiment_cuts ? SC_EXPERIMENT_RANKS : most_seeds,
    .most_seeds = most_seeds,
    .most_pairs = (uint32_t) fmin (MOST_PAIRS, MOST_PAIRS_IN_ALL / MAX (n_middles, 1)),
    .most_confirmations =
        (uint32_t) fmin (MOST_CONFIRMATIONS, MOST_CONFIRMATIONS_IN_ALL / MAX (n_middles, 1)),
    .has_window = sc_settings_get (settings, "window") != 0,
    .has_experiment_cuts = has_experiment_cuts,
  };
}

bool
sc_fail_too_much_work (const ScSeedCuts *cuts, GError **error)
{
  return sc_fail (
      error, SC_ERROR_TOO_LARGE,
      _ ("too much work: a middle point exceeds the limit of %s pairs of doublets, or of %s pairs "
         "of triplets; tighten the cuts, or try drop_duplicates or max_cells"),
      sc_format_count (cuts->most_pairs).text, sc_format_count (cuts->most_confirmations).text);
}
