#include "base/error.h"
#include "base/options.h"
#include "base/sealed.h"

static const char USAGE[] = "FILE\n"
                            "Seals the JSON on standard input as FILE, as another release might.";

int main(int argc, char **argv) {
    const operands arguments = options_parse(argc, argv, USAGE, (const option[]){{0}});
    if (arguments.count != 1)
        die_usage("give one file; see --help");
    cJSON *object = json_read("-");
    must(object);
    cJSON_DeleteItemFromObject(object, "checksum");
    cJSON_DeleteItemFromObject(object, "format");
    must(sealed_write(arguments.values[0], object));
    cJSON_Delete(object);
    return 0;
}
