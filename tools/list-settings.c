#include <stdio.h>

#include "base/error.h"
#include "base/options.h"
#include "settings/setting_table.h"

static const char USAGE[] = "\nPrints each setting of a run, with its meaning and its default.";

int main(int argc, char **argv) {
    if (options_parse(argc, argv, USAGE, (const option[]){{0}}).count)
        die_usage("it takes no arguments; see --help");
    const setting *entry;
    for (int i = 0; (entry = setting_at(i)); i++) {
        printf("  %-22s %s", entry->name, entry->help);
        if (entry->fallback)
            printf(" (default: %s)", entry->fallback);
        putchar('\n');
    }
    return 0;
}
