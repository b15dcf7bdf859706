#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/file.h"
#include "base/options.h"
#include "space/architecture_json.h"

static const char USAGE[] =
    "[FILE]...\n"
    "Prints the genome of each graph in the files, or on standard input. A graph is a line of\n"
    "decode's, or JSON such as this, where [1, 3] means that node 1 feeds node 3:\n"
    "  {\"stages\": [{\"nodes\": 3, \"edges\": [[1, 3]]}, {\"edges\": [[1, 2], [2, 4]]}]}\n"
    "For the wide space, add \"width\" and \"skip\" to a stage, and \"dense\" and \"rate\" to all.";

static const char BLANKS[] = " \t\r\n";

/* Encodes the JSON value at `*next` and moves past it; on a fault, to where that lies. */
static bool encode_next_json(const char **next, const char *end, FILE *stream) {
    const char *start = *next;
    cJSON *json = cJSON_ParseWithLengthOpts(start, (size_t)(end - start), next, false);
    if (!json)
        return fail("this is not JSON; --help shows a graph");
    const cJSON *graph = cJSON_GetObjectItemCaseSensitive(json, "graph");
    architecture network;
    bool valid = architecture_from_json(graph ? graph : json, &network);
    if (valid)
        fprintf(stream, "%s\n", architecture_print(&network).text);
    else
        *next = start;
    cJSON_Delete(json);
    return valid;
}

static bool encode_file(const char *path, FILE *stream) {
    size_t size;
    char *text = file_read(path, &size);
    if (!text)
        return false;
    const char *next = text, *end = text + size;
    bool valid = text[strspn(text, BLANKS)] || fail("there is no graph");
    while (valid && (next += strspn(next, BLANKS)) < end)
        valid = encode_next_json(&next, end, stream);
    if (!valid) {
        int line = 1;
        for (const char *letter = text; letter < next; letter++)
            line += *letter == '\n';
        fail("%s, line %d: %s", strcmp(path, "-") ? path : "standard input", line, failure());
    }
    free(text);
    return valid;
}

int main(int argc, char **argv) {
    const char *output_path = nullptr;
    const option options[] = {
        {"output", "FILE", "where to write the genomes", .text = &output_path},
        {0},
    };
    operands files = options_parse(argc, argv, USAGE, options);

    output out;
    must(output_open(&out, output_path));
    bool valid = files.count || encode_file("-", out.stream);
    for (int index = 0; valid && index < files.count; index++)
        valid = encode_file(files.values[index], out.stream);
    if (!valid)
        output_abandon(&out);
    must(valid && output_commit(&out));
    return EXIT_SUCCESS;
}
