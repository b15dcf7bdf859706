#include "data/list.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "data/finder.h"
#include "data/readers.h"

bool has_list_name(const char *path) {
    return span_matches(span_of(basename(path)), "*.@(csv|tsv|txt)");
}

static void part_free(list_part *part) {
    csv_release(&part->table);
    free(part->path);
}

void list_free(label_list *list) {
    for (int p = 0; p < list->part_count; p++)
        part_free(&list->parts[p]);
    free(list->pictures);
    *list = (label_list){};
}

static bool parse_part(list_part *part, const tree *files, int index, split_kind split) {
    *part = (list_part){.path = text_format("%s", files->files[index].path), .split = split};
    mapping file;
    if (!tree_map(files, index, &file))
        return reader_blame(files, index);
    char *name = tree_full_path(files, index);
    const bool parsed = list_table_parse(&part->table, name, (const char *)file.bytes, file.size);
    free(name);
    mapping_close(&file);
    return parsed;
}

/* The split of a list that is named as the training list is, but for that word. */
static split_kind split_beside(const char *training, const char *path) {
    const char *word = strcasestr(basename(training), "train");
    if (!word)
        return SPLIT_NONE;
    const char *after = word + (strncasecmp(word, "training", 8) == 0 ? 8 : 5);
    const int before = (int)(word - training),
              length = (int)strlen(path) - before - (int)strlen(after);
    return length > 0 && strncasecmp(path, training, before) == 0 &&
                   strcasecmp(path + before + length, after) == 0
               ? split_named((span){path + before, length})
               : SPLIT_NONE;
}

/* A contest's test list has no labels, and is passed over. */
static bool add_held_out_part(label_list *list, const tree *files, int index, split_kind split) {
    const list_part *first = list->parts;
    list_part *part = &list->parts[list->part_count++];
    if (!parse_part(part, files, index, split))
        return false;
    const char *header = csv_column_name(&first->table, first->columns.label);
    char *choice = first->columns.place != LABEL_IN_COLUMN ? nullptr
                   : *header ? text_format("%s", header)
                             : text_format("%d", first->columns.label + 1);
    if (!list_columns_find(&part->table, choice, &part->columns) ||
        part->columns.place != first->columns.place) {
        notice("passing over %s: it has no classes as %s has", part->table.name, first->path);
        part_free(&list->parts[--list->part_count]);
    }
    free(choice);
    return true;
}

static bool parse_parts(label_list *list, const tree *files, int index, const reading *job) {
    list_part *first = &list->parts[list->part_count++];
    if (!parse_part(first, files, index, SPLIT_TRAINING) ||
        !list_columns_find(&first->table, job->labels, &first->columns))
        return false;
    if (first->columns.split >= 0)
        return true;
    for (split_kind split = SPLIT_VALIDATION; split < SPLIT_NONE; split++) {
        int i = 0;
        while (i < files->count && split_beside(first->path, files->files[i].path) != split)
            i++;
        if (i < files->count && !add_held_out_part(list, files, i, split))
            return false;
    }
    return true;
}

/* Of several pictures of one name, a row means the one in the folder of its split or its class. */
static bool lies_in_own_folder(const char *path, const void *context) {
    const labelled_picture *row = context;
    bool own = false;
    for (span folders = span_parent(span_of(path)); folders.length;
         folders = span_parent(folders)) {
        const span folder = span_last_step(folders);
        const split_kind split = split_named(folder);
        if (split != SPLIT_NONE && split != row->split)
            return false;
        own |= split == row->split || !span_compare_caseless(folder, row->class_name);
    }
    return own;
}

/* The split whose folder a list's pictures lie in. A list such as test.csv may be all of DATA. */
static split_kind home_of(const list_part *part) {
    const span name = span_of(basename(part->path));
    return span_matches(name, "*train*")                                          ? part->split
           : span_matches(name, "?(*[-_. ])test?(ing)?(set|labels)[-_. ]*")       ? SPLIT_TEST
           : span_matches(name, "?(*[-_. ])val?(id|idation)?(set|labels)[-_. ]*") ? SPLIT_VALIDATION
                                                                                  : part->split;
}

static bool read_row(const list_part *part, split_kind home, int row, finder *index,
                     labelled_picture *picture) {
    const csv_table *table = &part->table;
    const char *split = csv_text(table, row, part->columns.split);
    *picture = (labelled_picture){.source = csv_text(table, row, part->columns.file),
                                  .class_name = list_label(table, part->columns, row),
                                  .split = *split ? split_named(span_of(split)) : part->split,
                                  .group = csv_text(table, row, part->columns.group)};
    const span folder = {part->path, (int)(basename(part->path) - part->path)};
    const labelled_picture sought = {.class_name = picture->class_name,
                                     .split = *split ? picture->split : home};
    if (!finder_find(index, folder, picture->source, lies_in_own_folder, &sought, &picture->file))
        return false;
    return picture->file < 0 || picture->split != SPLIT_NONE ||
           fail("the split '%s' is not train, val or test", split);
}

/* A picture that is listed again counts once, in the later of its splits. */
static bool merge(labelled_picture *earlier, const labelled_picture *again) {
    if (!earlier->class_name.length)
        earlier->class_name = again->class_name;
    if (again->class_name.length && span_compare_caseless(earlier->class_name, again->class_name))
        return fail("%s has the class '%.*s' here and '%.*s' before; a picture can have only one",
                    again->source, SPAN_ARGUMENTS(again->class_name),
                    SPAN_ARGUMENTS(earlier->class_name));
    if (again->split > earlier->split)
        earlier->split = again->split;
    return true;
}

static bool read_rows(label_list *list, const list_part *part, finder *index, int *seen_as) {
    const csv_table *table = &part->table;
    list->pictures =
        reallocate(list->pictures, (size_t)list->count + table->row_count, sizeof *list->pictures);
    const split_kind home = home_of(part);
    int found = 0, missing = 0;
    const char *example = "";
    for (int row = 0; row < table->row_count; row++) {
        labelled_picture picture;
        if (!*csv_text(table, row, part->columns.file))
            continue;
        if (!read_row(part, home, row, index, &picture) ||
            (picture.file >= 0 && seen_as[picture.file] &&
             !merge(&list->pictures[seen_as[picture.file] - 1], &picture)))
            return fail("%s, line %d: %s", table->name, table->rows[row].line, failure());
        found += picture.file >= 0;
        if (picture.file < 0 && !missing++)
            example = picture.source;
        if (picture.file >= 0 && seen_as[picture.file])
            continue;
        list->pictures[list->count++] = picture;
        if (picture.file >= 0)
            seen_as[picture.file] = list->count;
    }
    return (found && found >= missing) ||
           fail("%s: %d of its %d pictures are not in its folder or below it, such as '%s'",
                table->name, missing, found + missing, example);
}

static bool find_pictures(label_list *list, const tree *files) {
    finder index = {.files = files};
    int *seen_as = allocate(files->count, sizeof *seen_as); /* a place in the list, from 1 */
    bool found = true;
    for (int p = 0; found && p < list->part_count; p++)
        found = read_rows(list, &list->parts[p], &index, seen_as);
    free(seen_as);
    finder_free(&index);
    return found;
}

bool list_open_in(label_list *list, const tree *files, int index, const reading *job) {
    return parse_parts(list, files, index, job) && find_pictures(list, files);
}

static bool is_file(const char *folder, const char *path) {
    char *full = *path == '/' ? text_format("%s", path) : text_format("%s/%s", folder, path);
    struct stat status;
    const bool regular = stat(full, &status) == 0 && S_ISREG(status.st_mode);
    free(full);
    return regular;
}

/* Adds the pictures whose path is given in full, from the list's folder or the one above it. */
static bool add_named_files(const list_part *part, tree *named, bool *all_are_there) {
    bool added = true;
    for (int row = 0; added && row < part->table.row_count; row++) {
        char *path = finder_plain_path(csv_text(&part->table, row, part->columns.file));
        char *above = text_format("../%s", path);
        const char *found = is_file(named->root, path)    ? path
                            : is_file(named->root, above) ? above
                                                          : nullptr;
        *all_are_there &= found || !*path;
        added = !found || tree_add(named, found, 0, 0);
        free(above);
        free(path);
    }
    return added;
}

/* The folders below the list may be large, so they are searched only where that is needed. */
static bool gather_files(const label_list *list, tree *files) {
    tree named = TREE_EMPTY;
    named.root = text_format("%s", files->root);
    bool gathered = true, all_are_there = true;
    for (int p = 0; gathered && p < list->part_count; p++)
        gathered = add_named_files(&list->parts[p], &named, &all_are_there);
    if (gathered && !all_are_there) {
        tree_close(files);
        gathered = tree_open(files, named.root, ANY_DEPTH);
    }
    for (int i = 0; gathered && i < named.count; i++)
        gathered = tree_add(files, named.files[i].path, 0, 0);
    tree_close(&named);
    tree_sort_and_drop_replaced(files);
    return gathered;
}

static void stamp(const label_list *list, tree *files) {
    bool *used = allocate(files->count, sizeof *used);
    for (int i = 0; i < list->count; i++)
        if (list->pictures[i].file >= 0)
            used[list->pictures[i].file] = true;
    for (int p = 0; p < list->part_count; p++) {
        const int index = tree_find(files, list->parts[p].path);
        if (index >= 0)
            used[index] = true;
    }
    tree_stamp_only(files, used);
    free(used);
}

bool list_open(label_list *list, const char *path, const reading *job, tree *files) {
    const char *name = basename(path);
    char *folder = name == path ? text_format(".") : text_format("%.*s", (int)(name - path), path);
    bool opened = tree_open(files, folder, 0);
    free(folder);
    const int index = tree_find(files, name);
    opened = opened && (index >= 0 || fail("%s is hidden or is no regular file", path)) &&
             parse_parts(list, files, index, job) && gather_files(list, files) &&
             find_pictures(list, files);
    if (opened)
        stamp(list, files);
    return opened;
}

/* Lists often number the classes that the pictures' folders name. */
static void name_by_folders(const reading *job, labelled_picture *pictures, int count) {
    span *numbers = allocate(count, sizeof *numbers), *folders = allocate(count, sizeof *folders);
    bool numbered = true;
    for (int i = 0; i < count; i++) {
        numbers[i] = pictures[i].class_name;
        folders[i] = span_last_step(span_parent(span_of(pictures[i].source)));
        numbered &= span_is_number(numbers[i]) && folders[i].length;
    }
    const bool renames = count && numbered && !model_has_class(job, numbers[0]) &&
                         spans_correspond(numbers, folders, count);
    for (int i = 0; renames && i < count; i++)
        pictures[i].class_name = folders[i];
    free(folders);
    free(numbers);
}

/* The lowest folder that names a split, but for the folder of a class such as "train". */
static split_kind split_of_folders(const labelled_picture *picture) {
    span folders = span_parent(span_of(picture->source));
    if (!span_compare_caseless(span_last_step(folders), picture->class_name))
        folders = span_parent(folders);
    while (folders.length && split_named(span_last_step(folders)) == SPLIT_NONE)
        folders = span_parent(folders);
    return split_named(span_last_step(folders));
}

/* Where each picture lies in a folder for a split, and some are for training, those count. */
static void split_by_folders(labelled_picture *pictures, int count) {
    bool some_train = false;
    for (int i = 0; i < count; i++) {
        const split_kind split = split_of_folders(&pictures[i]);
        if (split == SPLIT_NONE)
            return;
        some_train |= split == SPLIT_TRAINING;
    }
    for (int i = 0; some_train && i < count; i++)
        pictures[i].split = split_of_folders(&pictures[i]);
}

bool list_read(label_list *list, const tree *files, reading *job, collection *images) {
    labelled_picture *pictures = list->pictures;
    int count = 0;
    for (int i = 0; i < list->count; i++) {
        if (pictures[i].file >= 0)
            pictures[i].source = files->files[pictures[i].file].path;
        if (pictures[i].file < 0)
            collection_leave_out(images, pictures[i].source,
                                 "it is listed, but there is no such picture");
        else if (!pictures[i].class_name.length)
            collection_leave_out(images, pictures[i].source, "it is listed without a class");
        else
            pictures[count++] = pictures[i];
    }
    list->count = count;
    images->photos = true;
    name_by_folders(job, pictures, count);
    if (list->part_count == 1 && list->parts[0].columns.split < 0)
        split_by_folders(pictures, count);
    return (count || fail("%s gives no picture a class", list->parts[0].table.name)) &&
           labelled_classify_values(pictures, count, images) &&
           labelled_decode(files, pictures, count, job, images);
}
