/* A tool's command line, from one table that also gives its --help. */
#pragma once

/* Set one of the four targets; what it holds beforehand is the default. */
typedef struct {
    const char *name;        /* without the dashes; "output" also answers to -o */
    const char *placeholder; /* such as "FILE"; nullptr for a flag */
    const char *help;
    const char **text;
    int *integer;
    double *number;
    bool *flag;
} option;

typedef struct {
    char **values;
    int count;
} operands;

/* Fills the targets of `options`, which ends with {0}, and returns the other arguments. Exits after
 * --help and --version, and with 2 on wrong use. `usage` is the operands, then on further lines
 * what the tool does. */
operands options_parse(int argc, char **argv, const char *usage, const option *options);

/* The same for a tool that takes only a whole number from 0 up. */
int options_parse_index(int argc, char **argv, const char *usage);

/* Whole-string conversions. They fail with a message that quotes the text. */
[[nodiscard]] bool parse_integer(const char *text, int *value);
[[nodiscard]] bool parse_number(const char *text, double *value);

/* What the user types before a target: "make", or the name of the installed command. */
const char *front_command(void);
