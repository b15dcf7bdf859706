#include "data/copies.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/integers.h"
#include "base/memory.h"
#include "base/random.h"

/* Images are compared by the mean brightness in each cell of a grid. Each round sorts them by a few
 * random comparisons of cells; copies then lie side by side in at least one round. */
enum { GRID = 16, CELLS = GRID * GRID, ROUNDS = 24, KEY_BITS = 16, NEIGHBOURS = 8 };

/* A sketch has this deviation, so that a change of brightness or contrast doesn't count. Saving a
 * photo smaller or at low quality moves its cells by less than the two tolerances. */
enum { DEVIATION = 256, MOST_IN_A_CELL = 160, MOST_ON_AVERAGE = 32 };

/* The tolerances halve with each step. At the last, only equal images are copies. */
enum { STRICTEST = 4 };

typedef struct {
    int16_t cells[CELLS];
    bool plain; /* too even to tell from others */
} sketch;

typedef struct {
    uint64_t key;
    int index;
} keyed;

/* A cell of the left half, and the pixels that it covers. The right half mirrors it. */
static int cell_sum(const uint8_t *pixels, shape image, int row, int column, int *count) {
    int half = column < GRID / 2 ? column : GRID - 1 - column, sum = 0;
    int top = row * image.height / GRID, bottom = divide_up((row + 1) * image.height, GRID);
    int left = half * image.width / GRID, right = divide_up((half + 1) * image.width, GRID);
    int start = half == column ? left : image.width - right, run = (right - left) * image.channels;
    for (int y = top; y < bottom; y++)
        for (int i = 0; i < run; i++)
            sum += pixels[(y * image.width + start) * image.channels + i];
    *count = (bottom - top) * run;
    return sum;
}

static sketch sketch_of(const uint8_t *pixels, shape image) {
    double levels[CELLS], sum = 0, squares = 0;
    for (int cell = 0, count; cell < CELLS; cell++) {
        levels[cell] = cell_sum(pixels, image, cell / GRID, cell % GRID, &count);
        levels[cell] /= count;
        sum += levels[cell];
        squares += levels[cell] * levels[cell];
    }
    double mean = sum / CELLS, variance = squares / CELLS - mean * mean;
    sketch result = {.plain = variance < 4};
    for (int cell = 0; cell < CELLS && !result.plain; cell++)
        result.cells[cell] = (int16_t)lround((levels[cell] - mean) * DEVIATION / sqrt(variance));
    return result;
}

static int mirrored(int cell) {
    return cell ^ (GRID - 1);
}

static bool are_close(const sketch *a, const sketch *b, bool mirror, int strictness) {
    int squares = 0, average = MOST_ON_AVERAGE >> strictness;
    for (int cell = 0; cell < CELLS; cell++) {
        int gap = a->cells[cell] - b->cells[mirror ? mirrored(cell) : cell];
        if (abs(gap) > MOST_IN_A_CELL >> strictness)
            return false;
        squares += gap * gap;
    }
    return squares <= CELLS * average * average;
}

static int original_of(sample *samples, int index) {
    while (samples[index].original != index)
        index = samples[index].original = samples[samples[index].original].original;
    return index;
}

static void join(sample *samples, int a, int b) {
    a = original_of(samples, a);
    b = original_of(samples, b);
    samples[a > b ? a : b].original = a > b ? b : a;
}

static int by_key(const void *first, const void *second) {
    const keyed *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : a->index - b->index;
}

/* The same for an image and its mirror. The margin keeps noise on a plain area out of the key. */
static uint64_t key_of(const sketch *of, const int pairs[2 * KEY_BITS], int label) {
    enum { MARGIN = DEVIATION / 2 };
    uint64_t key = (uint64_t)label;
    for (const int *pair = pairs; pair < pairs + 2L * KEY_BITS; pair += 2)
        key = key << 1 | (of->cells[pair[0]] + of->cells[mirrored(pair[0])] >
                          of->cells[pair[1]] + of->cells[mirrored(pair[1])] + MARGIN);
    return key;
}

static void join_close(sample *samples, const sketch *sketches, keyed *order, int count, int round,
                       int strictness) {
    int pairs[2 * KEY_BITS];
    gsl_rng *rng = random_stream(0, "copies", round, 0);
    for (int i = 0; i < COUNT_OF(pairs); i++)
        pairs[i] = random_below(rng, CELLS);
    gsl_rng_free(rng);
    for (int i = 0; i < count; i++)
        order[i].key = key_of(&sketches[order[i].index], pairs, samples[order[i].index].label);
    qsort(order, count, sizeof *order, by_key);
    for (int i = 0; i < count; i++)
        for (int j = i + 1; j < count && j <= i + NEIGHBOURS && order[j].key == order[i].key; j++) {
            const sketch *a = &sketches[order[i].index], *b = &sketches[order[j].index];
            if (are_close(a, b, false, strictness) || are_close(a, b, true, strictness))
                join(samples, order[i].index, order[j].index);
        }
}

/* Parts under a fixed camera all look alike without being copies. Where many images, and over half
 * of their class, were joined, this parts them again and keeps them in `order` for a stricter try.
 */
static int reopen_crowds(collection *images, keyed *order, int count, const int *class_sizes) {
    enum { FEWEST_IN_A_CROWD = 12 };
    int *sizes = allocate(images->count, sizeof *sizes), kept = 0;
    for (int i = 0; i < count; i++) {
        order[i].key = original_of(images->samples, order[i].index);
        sizes[order[i].key]++;
    }
    for (int i = 0; i < count; i++) {
        sample *each = &images->samples[order[i].index];
        int size = sizes[order[i].key];
        if (size >= FEWEST_IN_A_CROWD && 2 * size > class_sizes[each->label]) {
            each->original = order[i].index;
            order[kept++] = order[i];
        }
    }
    free(sizes);
    return kept;
}

static void join_similar(collection *images, const keyed *by_content, int total) {
    keyed *order = allocate(total, sizeof *order);
    sketch *sketches = allocate(images->count, sizeof *sketches);
    int *class_sizes = allocate(images->classes, sizeof *class_sizes), count = 0;
    for (int i = 0; i < total; i++) {
        int index = by_content[i].index;
        if (i && by_content[i].key == by_content[i - 1].key &&
            images->samples[index].label == images->samples[by_content[i - 1].index].label)
            continue;
        class_sizes[images->samples[index].label]++;
        sketches[index] = sketch_of(collection_image(images, index), images->image);
        if (!sketches[index].plain)
            order[count++].index = index;
    }
    for (int strictness = 0; count && strictness < STRICTEST; strictness++) {
        for (int round = 0; round < ROUNDS; round++)
            join_close(images->samples, sketches, order, count, round, strictness);
        count = reopen_crowds(images, order, count, class_sizes);
    }
    free(class_sizes);
    free(sketches);
    free(order);
}

void copies_find(collection *images) {
    keyed *by_content = allocate(images->count, sizeof *by_content);
    int count = 0;
    for (int i = 0; i < images->count; i++)
        if (images->samples[i].split != SPLIT_NONE)
            by_content[count++] =
                (keyed){XXH3_64bits(collection_image(images, i), shape_size(images->image)), i};
    qsort(by_content, count, sizeof *by_content, by_key);
    join_similar(images, by_content, count);
    for (int i = 1; i < count; i++)
        if (by_content[i].key == by_content[i - 1].key)
            join(images->samples, by_content[i].index, by_content[i - 1].index);
    for (int i = 0; i < images->count; i++)
        images->samples[i].original = original_of(images->samples, i);
    free(by_content);
}
