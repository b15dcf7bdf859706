#include "data/known.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/lock.h"
#include "base/memory.h"
#include "data/download.h"
#include "data/readers.h"

constexpr int MAX_PLACES = 3;
constexpr int MAX_PARTS = 4;

struct known_set {
    const char *name;
    const char *places[MAX_PLACES + 1]; /* to look in; from DATA_DIR, unless absolute */
    const char *server;
    struct {
        const char *name, *sha256;
    } parts[MAX_PARTS + 1]; /* one archive, or the files of a folder named as the set */
};

static const known_set SETS[] = {
    {"fashion-mnist",
     {"fashion-mnist", "FashionMNIST", "/usr/share/datasets/fashion-mnist"},
     "http://fashion-mnist.s3-website.eu-central-1.amazonaws.com",
     {{"train-images-idx3-ubyte.gz",
       "3aede38d61863908ad78613f6a32ed271626dd12800ba2636569512369268a84"},
      {"train-labels-idx1-ubyte.gz",
       "a04f17134ac03560a47e3764e11b92fc97de4d1bfaf8ba1a3aa29af54cc90845"},
      {"t10k-images-idx3-ubyte.gz",
       "346e55b948d973a97e58d2351dde16a484bd415d4595297633bb08f03db6a073"},
      {"t10k-labels-idx1-ubyte.gz",
       "67da17c76eaffca5446c3361aaab5c3cd6d1c2608764d35dfb1850b086bf8dd5"}}},
    {"mnist",
     {"mnist", "MNIST"},
     "https://storage.googleapis.com/cvdf-datasets/mnist",
     {{"train-images-idx3-ubyte.gz",
       "440fcabf73cc546fa21475e81ea370265605f56be210a4024d2ca8f203523609"},
      {"train-labels-idx1-ubyte.gz",
       "3552534a0a558bbed6aed32b30c495cca23d567ec52cac8be1a0730e8010255c"},
      {"t10k-images-idx3-ubyte.gz",
       "8d422c7b0a1c1c79245a5bcf07fe86e33eeafee792b84584aec276f5a2dbc4e6"},
      {"t10k-labels-idx1-ubyte.gz",
       "f7ae60f92e00ec6debd23a6088c31dbd2371eca3ffa0defaefb259924204aec6"}}},
    {"cifar10",
     {"cifar-10-batches-bin", "cifar-10-binary.tar.gz", "cifar10"},
     "https://www.cs.toronto.edu/~kriz",
     {{"cifar-10-binary.tar.gz",
       "c4a38c50a1bc5f3a1c5537f2155ab9d68f9f25eb1ed8d9ddda3db29a59bca1dd"}}},
    {"cifar100",
     {"cifar-100-binary", "cifar-100-binary.tar.gz", "cifar100"},
     "https://www.cs.toronto.edu/~kriz",
     {{"cifar-100-binary.tar.gz",
       "58a81ae192c23a4be8b1804d68e518ed807d710a4eb253b1f2a199162a40d8ec"}}},
    {"tiny-imagenet",
     {"tiny-imagenet-200", "tiny-imagenet-200.zip", "tiny-imagenet"},
     "https://cs231n.stanford.edu",
     {{"tiny-imagenet-200.zip",
       "6198c8ae015e2b3e007c7841da39ec069199b9aa3bfa943a462022fe5e43c821"}}},
};

static bool same_name(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, "-_");
        b += strspn(b, "-_");
        if (tolower((uint8_t)*a) != *b || !*b)
            return !*a && !*b;
    }
}

const known_set *known_set_named(const char *name) {
    for (int i = 0; i < COUNT_OF(SETS); i++)
        if (same_name(name, SETS[i].name))
            return &SETS[i];
    return nullptr;
}

static bool is_folder_of_parts(const known_set *set) {
    return set->parts[1].name;
}

/* The two IDX sets have the same file names, so loose files must show which they are. */
static bool open_loose(const known_set *set, const char *data_dir, tree *files) {
    bool is_fashion;
    if (is_folder_of_parts(set) && tree_open(files, data_dir, 0) &&
        idx_identify(files, "", &is_fashion) &&
        is_fashion == (set == known_set_named("fashion-mnist")))
        return true;
    tree_close(files);
    return false;
}

/* Leaves `files` empty where the set is nowhere. */
static bool open_present(const known_set *set, const char *data_dir, tree *files) {
    for (const char *const *place = set->places; *place; place++) {
        char *path =
            **place == '/' ? text_format("%s", *place) : text_format("%s/%s", data_dir, *place);
        bool sound = !file_exists(path) || tree_open(files, path, ANY_DEPTH);
        free(path);
        if (!sound || files->count)
            return sound;
        tree_close(files);
    }
    open_loose(set, data_dir, files);
    return true;
}

static bool download_parts(const known_set *set, const char *server, const char *folder) {
    bool done = folder_make(folder);
    for (int i = 0; done && set->parts[i].name; i++) {
        char *url = text_format("%s/%s", server, set->parts[i].name);
        char *path = text_format("%s/%s", folder, set->parts[i].name);
        done = file_exists(path) || download(url, set->parts[i].sha256, path);
        free(path);
        free(url);
    }
    return done;
}

/* A folder of parts gets its name only when it is complete. */
static bool download_set(const known_set *set, const char *data_dir, const char *server) {
    if (!is_folder_of_parts(set))
        return download_parts(set, server, data_dir) ||
               fail("cannot download %s (%s); put %s/%s into %s/", set->name, failure(), server,
                    set->parts[0].name, data_dir);
    char *folder = text_format("%s/%s", data_dir, set->name);
    char *partial = text_format("%s/.%s.part", data_dir, set->name);
    bool done = download_parts(set, server, partial) &&
                (rename(partial, folder) == 0 || fail("%s", strerror(errno)));
    rmdir(partial);
    if (!done)
        fail("cannot download %s (%s); put %s, %s, %s and %s from %s/ into %s/", set->name,
             failure(), set->parts[0].name, set->parts[1].name, set->parts[2].name,
             set->parts[3].name, server, folder);
    free(partial);
    free(folder);
    return done;
}

bool known_set_open(const known_set *set, const char *data_dir, const char *server, tree *files) {
    *files = TREE_EMPTY;
    if (!open_present(set, data_dir, files))
        return false;
    if (files->count)
        return true;
    /* A second run waits here, then finds the files. A folder that takes no lock takes no download
     * either, and that failure says what to do. */
    char *lock_path = text_format("%s/.lock", data_dir);
    int lock = lock_take(lock_path, INFINITY);
    free(lock_path);
    bool opened = open_present(set, data_dir, files) &&
                  (files->count || (download_set(set, data_dir, server ? server : set->server) &&
                                    open_present(set, data_dir, files)));
    if (lock >= 0)
        close(lock);
    return opened;
}
