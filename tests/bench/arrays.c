#include <stdio.h>

#include "base/error.h"
#include "base/options.h"
#include "data/dataset.h"

static const char USAGE[] =
    "DATA_SET_FILE\n"
    "Hands the peers our images and splits: a line of JSON, then the pixels, then the labels.";

int main(int argc, char **argv) {
    const operands arguments = options_parse(argc, argv, USAGE, (const option[]){{0}});
    if (arguments.count != 1)
        die_usage("give one data set file");
    dataset data;
    must(dataset_open(&data, arguments.values[0]));
    printf(
        "{\"shape\": [%d, %d, %d], \"classes\": %d, \"splits\": [%d, %d, %d], \"mirrors\": %d}\n",
        data.image.height, data.image.width, data.image.channels, data.classes, data.training.count,
        data.validation.count, data.test.count, data.mirrors);
    const size_t count = data.test.first + data.test.count;
    fwrite(data.pixels, shape_size(data.image), count, stdout);
    fwrite(data.labels, sizeof *data.labels, count, stdout);
    dataset_close(&data);
    return fflush(stdout) != 0;
}
