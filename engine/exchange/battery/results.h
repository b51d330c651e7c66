/* A battery's run in files: as JSON to resume, join and compare with, and as reports. */
#pragma once

#include "batch/battery.h"

/* Without pictures. @changes, here and below, are from sc_battery_changes(), or NULL. */
void sc_battery_print_json (const ScBattery *battery, const char *const *changes, FILE *file);
bool sc_battery_save (const ScBattery *battery, const char *path, GError **error);
/* An error names the file. */
ScBattery *sc_battery_load (const char *path, GError **error);
/* From the finished shards of one suite. Unless it @allows_gaps, none may be missing. */
ScBattery *sc_battery_merge (const char *const *paths, bool allows_gaps, GError **error);

/* For a case that did not pass: its diagnosis or that of its kind, its case file and its command,
 * in lines. */
char *sc_battery_case_details (const ScBattery *battery, const ScBatteryCase *one);
bool sc_battery_save_junit (const ScBattery *battery, const char *path, GError **error);
/* One file, which loads nothing else. */
bool sc_battery_save_html (const ScBattery *battery, const char *const *changes, const char *path,
                           GError **error);
