#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/options.h"
#include "train/trainer.h"

static const char USAGE[] =
    "BACKEND\n"
    "Loads the back end cpu, torch or cuda, and prints the precision in which it trains. Fails,\n"
    "with the reason, where it cannot train on this machine.";

/* A back end calls functions of the trainer, which must therefore be linked in. */
[[gnu::used]] static void *const LINKED_TRAINER = (void *)train_network;

int main(int argc, char **argv) {
    const char *gpu = "", *precision = "auto";
    const option options[] = {
        {"gpu", "NAME", "the one to try, as CUDA_VISIBLE_DEVICES takes it", .text = &gpu},
        {"precision", "NAME", "fp32 or bf16 (the faster)", .text = &precision},
        {0}};
    const operands arguments = options_parse(argc, argv, USAGE, options);
    if (arguments.count != 1)
        die_usage("name one back end; see --help");
    if (*gpu)
        setenv("CUDA_VISIBLE_DEVICES", gpu, true);

    loaded_backend loaded;
    must(backend_load(&(backend_request){arguments.values[0], precision, 1}, &loaded));
    puts(loaded.precision);
    return 0;
}
