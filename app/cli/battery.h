/* What battery and merge both do with a run. */
#pragma once

#include "batch/battery.h"
#include "cli/command.h"

/* Starts zeroed. */
typedef struct
{
  char *junit, *html, *baseline_path;
  ScBattery *baseline;
} ScReports;

void sc_reports_add_options (ScReports *reports, GOptionContext *context);
/* Loads the baseline, and says beforehand whether the reports and @output, which may be NULL, can
 * be saved. */
bool sc_reports_prepare (ScReports *reports, const ScOptions *options, const char *output,
                         GError **error);
/* Prints the run, and saves it and its reports. */
ScExit sc_report_battery (const ScBattery *battery, const ScReports *reports, const char *output,
                          bool as_json, GError **error);
void sc_reports_clear (ScReports *reports);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ScReports, sc_reports_clear)
