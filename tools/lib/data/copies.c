#include "data/copies.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/memory.h"
#include "base/random.h"

/* Images are compared by the mean brightness in each cell of a grid. Each round sorts them by a few
 * random comparisons of cells; copies then lie side by side in at least one round. */
enum { GRID = 16, CELLS = GRID * GRID, ROUNDS = 24, KEY_BITS = 16, NEIGHBOURS = 8 };

/* In levels of 255. Saving a photo small and at low quality stays within these. */
enum { MOST_IN_A_CELL = 14, MOST_ON_AVERAGE = 3 };

typedef struct {
    uint8_t cells[CELLS];
} sketch;

typedef struct {
    uint64_t key;
    int index;
} keyed;

/* A cell of the left half, and the pixels that it covers. The right half mirrors it. */
static int cell_sum(const uint8_t *pixels, shape image, int row, int column, int *count) {
    int half = column < GRID / 2 ? column : GRID - 1 - column, sum = 0;
    int top = row * image.height / GRID, bottom = ((row + 1) * image.height + GRID - 1) / GRID;
    int left = half * image.width / GRID, right = ((half + 1) * image.width + GRID - 1) / GRID;
    int start = half == column ? left : image.width - right, run = (right - left) * image.channels;
    for (int y = top; y < bottom; y++)
        for (int i = 0; i < run; i++)
            sum += pixels[(y * image.width + start) * image.channels + i];
    *count = (bottom - top) * run;
    return sum;
}

static sketch sketch_of(const uint8_t *pixels, shape image) {
    sketch result;
    for (int cell = 0, count; cell < CELLS; cell++) {
        int sum = cell_sum(pixels, image, cell / GRID, cell % GRID, &count);
        result.cells[cell] = (uint8_t)(sum / count);
    }
    return result;
}

static int mirrored(int cell) {
    return cell ^ (GRID - 1);
}

/* Different pictures on one plain background are close on average too, so the difference must also
 * be small beside the picture's own contrast. */
static bool are_close(const sketch *a, const sketch *b, bool mirror) {
    int64_t difference = 0, sum = 0, squares = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        int level = a->cells[cell], gap = level - b->cells[mirror ? mirrored(cell) : cell];
        if (abs(gap) > MOST_IN_A_CELL)
            return false;
        difference += (int64_t)gap * gap;
        sum += level;
        squares += (int64_t)level * level;
    }
    int64_t contrast = squares - sum * sum / CELLS;
    return difference <= (int64_t)CELLS * MOST_ON_AVERAGE * MOST_ON_AVERAGE &&
           100 * difference < contrast;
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

static void join_equal(collection *images, keyed *order, int count) {
    for (int i = 0; i < count; i++)
        order[i].key =
            XXH3_64bits(collection_image(images, order[i].index), shape_size(images->image));
    qsort(order, count, sizeof *order, by_key);
    for (int i = 1; i < count; i++)
        if (order[i].key == order[i - 1].key)
            join(images->samples, order[i].index, order[i - 1].index);
}

/* The same for an image and its mirror. The margin keeps noise on a plain area out of the key. */
static uint64_t key_of(const sketch *of, const int pairs[2 * KEY_BITS], int label) {
    enum { MARGIN = 16 };
    uint64_t key = (uint64_t)label;
    for (const int *pair = pairs; pair < pairs + 2L * KEY_BITS; pair += 2)
        key = key << 1 | (of->cells[pair[0]] + of->cells[mirrored(pair[0])] >
                          of->cells[pair[1]] + of->cells[mirrored(pair[1])] + MARGIN);
    return key;
}

static void join_close(sample *samples, const sketch *sketches, keyed *order, int count,
                       int round) {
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
            if (are_close(a, b, false) || are_close(a, b, true))
                join(samples, order[i].index, order[j].index);
        }
}

void copies_find(collection *images) {
    keyed *order = allocate(images->count, sizeof *order);
    sketch *sketches = allocate(images->count, sizeof *sketches);
    int count = 0;
    for (int i = 0; i < images->count; i++)
        if (images->samples[i].split != SPLIT_NONE) {
            order[count++].index = i;
            sketches[i] = sketch_of(collection_image(images, i), images->image);
        }
    join_equal(images, order, count);
    for (int round = 0; round < ROUNDS; round++)
        join_close(images->samples, sketches, order, count, round);
    for (int i = 0; i < images->count; i++)
        images->samples[i].original = original_of(images->samples, i);
    free(sketches);
    free(order);
}
