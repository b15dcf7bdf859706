#include "base/cores.h"
#include "base/error.h"
#include "base/file.h"
#include "base/options.h"
#include "model/prediction.h"
#include "settings/layout.h"

static const char USAGE[] =
    "MODEL INPUT\n"
    "Classifies a picture, or each picture below a folder, and prints CSV: "
    "file,class,probability.\n"
    "MODEL is a run's folder or a safetensors file. Pictures are prepared exactly as for training.";

int main(int argc, char **argv) {
    cores_unbind();
    backend_request request = {.name = "cpu", .precision = "fp32"};
    bool every_class = false;
    const char *destination = nullptr;
    const option options[] = {
        {"all", nullptr, "add a column for each class's probability", .flag = &every_class},
        {"backend", "NAME", "cpu, torch or cuda (cpu)", .text = &request.name},
        {"precision", "NAME", "fp32, bf16 or auto (fp32)", .text = &request.precision},
        {"output", "FILE", "write the CSV here", .text = &destination},
        {0}};
    operands arguments = options_parse(argc, argv, USAGE, options);
    if (arguments.count != 2 || !*arguments.values[0] || !*arguments.values[1])
        die_usage(
            "give a MODEL (a run's folder or a model file) and an INPUT (a picture or a folder)");

    model network;
    loaded_backend loaded;
    output out;
    must(model_load(&network, path_expanded(arguments.values[0]).text) &&
         backend_load(&request, &loaded) && output_open(&out, destination));
    const prediction job = {&network, &loaded, every_class, out.stream};
    bool predicted =
        predict_pictures(&job, path_expanded(arguments.values[1]).text) && output_commit(&out);
    output_abandon(&out);
    model_free(&network);
    must(predicted);
    return 0;
}
