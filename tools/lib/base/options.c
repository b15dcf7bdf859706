#include "base/options.h"

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

constexpr int CODE_HELP = 256;
constexpr int CODE_VERSION = 257;
constexpr int CODE_FIRST = 258;

bool parse_integer(const char *text, int *value) {
    char *end;
    long long parsed = strtoll(text, &end, 10);
    *value = (int)parsed;
    return (end != text && !*end && parsed >= INT_MIN && parsed <= INT_MAX) ||
           fail("'%s' is not a whole number up to %d", text, INT_MAX);
}

bool parse_number(const char *text, double *value) {
    char *end;
    *value = strtod(text, &end);
    return (end != text && !*end && isfinite(*value)) || fail("'%s' is not a number", text);
}

static bool is_output(const option *entry) {
    return strcmp(entry->name, "output") == 0;
}

[[noreturn]] static void print_help(const char *usage, const option *options) {
    printf("usage: %s [OPTION]... %s\n\n", program_invocation_short_name, usage);
    for (const option *entry = options; entry->name; entry++) {
        int used = printf("  %s--%s %s", is_output(entry) ? "-o, " : "", entry->name,
                          entry->placeholder ? entry->placeholder : "");
        printf("%*s %s\n", used < 26 ? 26 - used : 0, "", entry->help);
    }
    printf("  %-24s %s\n", "--help, --version", "print this text, or the version");
    exit(EXIT_SUCCESS);
}

static void assign(const option *entry, const char *text) {
    if (entry->flag)
        *entry->flag = true;
    else if (entry->text)
        *entry->text = text;
    else if (!(entry->integer ? parse_integer(text, entry->integer)
                              : parse_number(text, entry->number)))
        die_usage("--%s: %s", entry->name, failure());
}

operands options_parse(int argc, char **argv, const char *usage, const option *options) {
    int count = 0;
    while (options[count].name)
        count++;
    struct option *table = allocate(count + 3, sizeof *table);
    int output_code = 0;
    for (int i = 0; i < count; i++) {
        int takes = options[i].flag ? no_argument : required_argument;
        table[i] = (struct option){options[i].name, takes, nullptr, CODE_FIRST + i};
        if (is_output(&options[i]))
            output_code = CODE_FIRST + i;
    }
    table[count] = (struct option){"help", no_argument, nullptr, CODE_HELP};
    table[count + 1] = (struct option){"version", no_argument, nullptr, CODE_VERSION};

    argv[0] = program_invocation_short_name; /* getopt's messages start with it */
    for (int code;
         (code = getopt_long(argc, argv, output_code ? "o:" : "", table, nullptr)) != -1;) {
        if (code == CODE_HELP)
            print_help(usage, options);
        if (code == CODE_VERSION) {
            printf("%s (crow-nas) %s\n", argv[0], CROW_VERSION);
            exit(EXIT_SUCCESS);
        }
        const int index = (code == 'o' ? output_code : code) - CODE_FIRST;
        if (index < 0 || index >= count)
            exit(EXIT_USAGE);
        assign(&options[index], optarg);
    }
    free(table);
    return (operands){argv + optind, argc - optind};
}

int options_parse_index(int argc, char **argv, const char *usage) {
    const operands arguments = options_parse(argc, argv, usage, (const option[]){{0}});
    int index;
    if (arguments.count != 1 || !parse_integer(arguments.values[0], &index) || index < 0)
        die_usage("give one whole number; see --help");
    return index;
}

const char *front_command(void) {
    const char *name = getenv("CROW_COMMAND");
    return name ? name : "make";
}
