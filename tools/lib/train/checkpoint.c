#include "train/checkpoint.h"

#include <string.h>

#include "base/error.h"
#include "base/file.h"

/* The file is this header, the weights and the velocities, in the machine's byte order. */
typedef struct {
    char format[24];
    char training[32];
    int64_t steps_done;
    double loss_sum, seconds;
    char seal[32]; /* digest of the header before it and of the two arrays' digests */
} header;

static header sealed(header fields, const void *weights, const void *velocities, size_t bytes) {
    const digest parts[] = {digest_of(&fields, offsetof(header, seal)), digest_of(weights, bytes),
                            digest_of(velocities, bytes)};
    memcpy(fields.seal, digest_of(parts, sizeof parts).text, sizeof fields.seal);
    return fields;
}

static header header_of(const checkpoint *state) {
    header fields = {
        "crow-nas checkpoint 2\n", "", state->steps_done, state->loss_sum, state->seconds, ""};
    memcpy(fields.training, state->training.text, sizeof fields.training);
    return fields;
}

bool checkpoint_save(const checkpoint *state, const char *path) {
    const size_t bytes = state->floats * sizeof(float);
    const header fields = sealed(header_of(state), state->weights, state->velocities, bytes);
    output out;
    if (!output_open(&out, path))
        return false;
    fwrite(&fields, sizeof fields, 1, out.stream);
    fwrite(state->weights, 1, bytes, out.stream);
    fwrite(state->velocities, 1, bytes, out.stream);
    return output_commit(&out);
}

bool checkpoint_parse(checkpoint *state, const char *bytes, size_t size) {
    const size_t array = state->floats * sizeof(float);
    header found, expected = header_of(state);
    if (size != sizeof found + 2 * array)
        return fail("it has the wrong length");
    memcpy(&found, bytes, sizeof found);
    /* Version 1 holds a digest of its own in place of the key, which only its file's name has. */
    const bool keyless = strncmp(found.format, "crow-nas checkpoint 1\n", sizeof found.format) == 0;
    if (!keyless && memcmp(&found, &expected, offsetof(header, steps_done)) != 0)
        return fail("it belongs to another training");
    const char *weights = bytes + sizeof found, *velocities = weights + array;
    if (memcmp(found.seal, sealed(found, weights, velocities, array).seal, sizeof found.seal) != 0)
        return fail("it is damaged");
    state->steps_done = found.steps_done;
    state->loss_sum = found.loss_sum;
    state->seconds = found.seconds;
    memcpy(state->weights, weights, array);
    memcpy(state->velocities, velocities, array);
    return true;
}
