#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/options.h"
#include "data/import.h"

static const char USAGE[] =
    "DATA\n"
    "Turns DATA into a data set file in the cache, and prints its path.\n"
    "DATA is a known name (fashion-mnist, mnist, cifar10, cifar100, tiny-imagenet), a folder or\n"
    "archive in one of their layouts, an .npz, a list of labels (.csv or .txt), or a folder or\n"
    "archive of photos whose classes are in the names of their folders or files.";

static mirror_choice mirror_choice_of(const char *text) {
    static const char *const names[] = {
        [MIRRORS_AUTO] = "auto", [MIRRORS_YES] = "yes", [MIRRORS_NO] = "no"};
    for (mirror_choice choice = MIRRORS_AUTO; choice <= MIRRORS_NO; choice++)
        if (strcmp(text, names[choice]) == 0)
            return choice;
    die_usage("--mirrors must be auto, yes or no");
}

int main(int argc, char **argv) {
    import_request request = {.data_dir = "data",
                              .cache = "cache",
                              .seed = DEFAULT_SPLIT_SEED,
                              .max_side = DEFAULT_MAX_PHOTO_SIDE};
    const char *mirrors = "auto", *destination = nullptr;
    bool describes = false;
    const option options[] = {
        {"data-dir", "DIR", "where known data sets lie or go (data)", .text = &request.data_dir},
        {"server", "URL", "download from here, not the official site", .text = &request.server},
        {"cache", "DIR", "where data set files are kept (cache)", .text = &request.cache},
        {"seed", "N", "of the splits and the shuffle (1)", .integer = &request.seed},
        {"size", "N", "resize photos to N x N (their usual shorter side)",
         .integer = &request.side},
        {"max-size", "N", "the most that the default size may be (64)",
         .integer = &request.max_side},
        {"mirrors", "WHETHER", "a mirrored image keeps its class: auto, yes, no", .text = &mirrors},
        {"labels", "WHICH", "what gives the classes: top, deepest, a depth or a list's column",
         .text = &request.labels},
        {"resume", "FINGERPRINT", "give photos the splits of this earlier data set",
         .text = &request.resumes},
        {"describe", nullptr, "print a description in JSON, with the path", .flag = &describes},
        {"output", "FILE", "print to this file", .text = &destination},
        {0}};
    operands arguments = options_parse(argc, argv, USAGE, options);
    if (arguments.count != 1)
        die_usage("give one data set, folder or archive; see --help");
    request.data = arguments.values[0];
    request.mirrors = mirror_choice_of(mirrors);

    dataset data;
    char *path = import_data(&request, &data);
    must(path);
    char *line = text_format("%s\n", path);
    must(describes ? import_write_json(&data, path, destination)
                   : file_write(destination, line, strlen(line)));
    free(line);
    dataset_close(&data);
    free(path);
    return 0;
}
