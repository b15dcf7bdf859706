#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/options.h"
#include "network/plan_json.h"
#include "space/architecture_json.h"
#include "space/space.h"

static const char USAGE[] =
    "[GENOME]...\n"
    "Prints a JSON line for each genome, such as 010-011010-1000000010: its canonical form, which\n"
    "equal networks share, its size, its graph, and the plan that the trainer runs. Without\n"
    "operands, reads one genome a line from standard input.";

static const char BLANKS[] = " \t\r\n", BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

/* Reads `fewest` to `most` positive numbers with `separator` between them. */
static void parse_list(const char *name, const char *text, const char *separator, int fewest,
                       int most, int *values) {
    char *copy = text_format("%s", text), *rest = copy;
    int count = 0;
    for (; rest && count < most; count++)
        if (!parse_integer(strsep(&rest, separator), &values[count]) || values[count] < 1)
            die_usage("--%s: '%s' is not numbers above 0 joined by '%s'", name, text, separator);
    if (rest || count < fewest)
        die_usage("--%s: '%s' has too %s numbers", name, text, rest ? "many" : "few");
    free(copy);
}

static bool decode_to_json(const char *text, const network_frame *frame, FILE *stream) {
    architecture network;
    network_plan plan;
    if (!plan_of_genome(text, frame, &plan))
        return false;
    const bool has_graph = architecture_parse(text, &network);
    const architecture canonical = has_graph ? architecture_canonical(&network) : network;

    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "genome", has_graph ? architecture_print(&network).text : text);
    if (has_graph)
        cJSON_AddStringToObject(json, "canonical", architecture_print(&canonical).text);
    cJSON_AddNumberToObject(json, "parameters", (double)plan_parameters(&plan));
    cJSON_AddNumberToObject(json, "flops", (double)plan_flops(&plan));
    cJSON_AddNumberToObject(json, "convolutions", plan_convolutions(&plan));
    if (has_graph)
        cJSON_AddItemToObject(json, "graph", architecture_to_json(&network));
    cJSON_AddItemToObject(json, "plan", plan_to_json(&plan));
    char *line = cJSON_PrintUnformatted(json);
    if (line)
        fprintf(stream, "%s\n", line);
    bool printed = line || fail("out of memory");
    free(line);
    cJSON_Delete(json);
    return printed;
}

static bool decode_lines(FILE *input, const network_frame *frame, FILE *stream) {
    char *line = nullptr;
    size_t room = 0;
    bool valid = true;
    ssize_t length;
    for (int number = 1; valid && (length = getline(&line, &room, input)) >= 0; number++) {
        while (length && line[length - 1] && strchr(BLANKS, line[length - 1]))
            line[--length] = '\0';
        const char *text = line + strspn(line, BYTE_ORDER_MARK);
        text += strspn(text, BLANKS);
        valid = strlen(line) == (size_t)length ? !*text || decode_to_json(text, frame, stream)
                                               : fail("this is not ASCII or UTF-8 text");
        if (!valid)
            fail("line %d: %s", number, failure());
    }
    free(line);
    return valid && (!ferror(input) || fail("standard input cannot be read"));
}

int main(int argc, char **argv) {
    network_frame frame = {.classes = 10, .dense = 1024};
    const char *input = "32x32x3", *widths = "32", *output_path = nullptr;
    const option options[] = {
        {"input", "HxWxC", "the images' height, width and channels (32x32x3)", .text = &input},
        {"classes", "N", "how many there are (10)", .integer = &frame.classes},
        {"widths", "N,N...", "filters in each stage (32,64,128, doubling on)", .text = &widths},
        {"dense", "N", "units in the dense layer (1024); 0 pools", .integer = &frame.dense},
        {"output", "FILE", "where to write the lines", .text = &output_path},
        {0},
    };
    operands genomes = options_parse(argc, argv, USAGE, options);
    int sides[3] = {0};
    parse_list("input", input, "x", 3, 3, sides);
    parse_list("widths", widths, ",", 1, MAX_STAGES, frame.widths);
    frame.input = (shape){sides[0], sides[1], sides[2]};

    output out;
    must(output_open(&out, output_path));
    bool valid = genomes.count || decode_lines(stdin, &frame, out.stream);
    for (int index = 0; valid && index < genomes.count; index++)
        valid = decode_to_json(genomes.values[index], &frame, out.stream);
    if (!valid)
        output_abandon(&out);
    must(valid && output_commit(&out));
    return EXIT_SUCCESS;
}
