/* The defaults that follow from other settings and from the data. */
#pragma once

#include "settings/run_settings.h"

/* Each gives a value to a setting that has none yet. */
void default_integer(int *field, int value);
void default_number(double *field, double value);

/* For a new run whose data is described. What TIME decides is left open. */
void settings_fill_defaults(run_settings *settings);
