#include <unistd.h>

#include "base/error.h"
#include "base/options.h"
#include "model/onnx/export.h"

static const char USAGE[] =
    "MODEL\n"
    "Writes a model as ONNX. MODEL is a run's folder or a safetensors file. The graph takes a "
    "batch\n"
    "of any size, (N, height, width, channels) floats from 0 to 255, and gives probabilities. Its\n"
    "metadata has the class names and the rule for resizing pictures.";

int main(int argc, char **argv) {
    const char *destination = nullptr;
    const option options[] = {{"output", "FILE", "write the ONNX file here", .text = &destination},
                              {0}};
    operands arguments = options_parse(argc, argv, USAGE, options);
    if (arguments.count != 1)
        die_usage("give one model; see --help");
    if (!destination && isatty(STDOUT_FILENO))
        die_usage("ONNX is binary; name a file with -o");

    model network;
    must(model_load(&network, arguments.values[0]) && model_export_onnx(&network, destination));
    model_free(&network);
    return 0;
}
