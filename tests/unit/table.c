#include <string.h>

#include "base/memory.h"
#include "search/table.h"

#include "support/unit.h"

static bool read_text(const char *text, fitness_table *table) {
    csv_table csv;
    assert_true(csv_from_bytes(&csv, "t.csv", text, strlen(text)));
    bool valid = table_from_csv(&csv, table);
    csv_release(&csv);
    return valid;
}

static void one_table_saved_in_many_ways_reads_the_same(void **state) {
    (void)state;
    const char *saved[] = {
        "genome,accuracy\n00,0.8937\n01,0.009\n10,0.5\n11,1\n",
        "genome,accuracy\n11,100\n10,50\n01,0.9\n00,89.37\n11,100.0\n",
        "genome,accuracy\n00,89.37%\n01,0.9%\n10,50\n11,100%\n",
        "My runs;;\r\n;;\r\nNote;Accuracy;Genome\r\na;89,37;0\r\nb;0,9;1\r\nc;50;10\r\nd;100;11",
    };
    for (int i = 0; i < COUNT_OF(saved); i++) {
        fitness_table table;
        genome genes;
        assert_true(read_text(saved[i], &table) && genome_parse(&table.space, "01", &genes));
        assert_int_equal(table.count, 4);
        assert_memory_equal(table.accuracies, ((double[]){0.8937, 0.009, 0.5, 1}),
                            4 * sizeof(double));
        assert_true(table_accuracy(&table, &genes) == 0.009);
        table_free(&table);
    }
}

static void genes_and_sizes_follow_from_the_file(void **state) {
    (void)state;
    fitness_table table;
    assert_true(read_text("genome,accuracy,params\nx1-a,1,90\nx1-c,2,20\nx3-a,3,30\nx3-c,4,40\n"
                          "x5-a,5,50\nx5-c,6,60\n",
                          &table));
    assert_int_equal(table.space.length, 2);
    assert_memory_equal(table.space.choices, ((uint8_t[]){3, 2}), 2);
    assert_false(genome_parse(&table.space, "x2-a", &(genome){0}));
    assert_false(genome_parse(&table.space, "y1-a", &(genome){0}));
    assert_false(space_limit(&table.space, (network_size){.flops = 1000}));
    assert_false(space_limit(&table.space, (network_size){.parameters = 19}));
    assert_non_null(strstr(failure(), "the smallest has 20"));
    assert_true(space_limit(&table.space, (network_size){.parameters = 20}));
    assert_string_equal(genome_print(&table.space, &table.space.smallest).text, "x1-c");
    table_free(&table);

    assert_true(read_text("genome,accuracy,params\n0,1,2\n1,2,1.5\n", &table));
    assert_false(space_limit(&table.space, (network_size){.parameters = 1000000}));
    assert_non_null(strstr(failure(), "whole counts"));
    table_free(&table);

    assert_true(read_text("genome,accuracy,params,flops\n0,1,2,\n1,2,3,9\n", &table));
    assert_false(space_limit(&table.space, (network_size){.flops = 1000}));
    assert_true(space_limit(&table.space, (network_size){.parameters = 2}));
    table_free(&table);
}

static void a_fault_names_its_row(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"00,1\n01,2\n11,3\n", "genome 10 is missing, next to line 3"},
        {"00,1\n01,2\n10,3\n", "genome 11 is missing, next to line 4"},
        {"01,1\n10,2\n11,3\n", "genome 00 is missing, next to line 2"},
        {"00,1\n,2\n10,3\n11,4\n", "line 3: the genome is missing"},
        {"00,1\n01,2\n10,3\n11,4\n01,5\n", "line 6: genome 01 is also on line 3"},
        {"00,1\n01,n/a\n10,3\n11,4\n", "line 3: 'n/a' is not a number"},
        {"00,1\n01,nan\n10,3\n11,4\n", "line 3"},
        {"00,1\n01\n10,3\n11,4\n", "line 3"},
        {"00,1\n01,2\n10,300\n11,4\n", "line 4: an accuracy must be"},
        {"00,1\n011,2\n10,3\n11,4\n", "line 3: genome '011': it has 3 characters"},
        {"00,1\n0$,2\n10,3\n11,4\n", "line 3: genome '0$'"},
        {"00,1\n0-,2\n10,3\n11,4\n", "line 3"},
        {"00,1\n", "nothing to search"},
        {"", "nothing to search"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char *text = text_format("genome,accuracy\n%s", cases[i][0]);
        assert_false(read_text(text, &(fitness_table){0}));
        if (!strstr(failure(), cases[i][1]))
            fail_msg("'%s' lacks '%s'", failure(), cases[i][1]);
        free(text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_table_saved_in_many_ways_reads_the_same),
        cmocka_unit_test(genes_and_sizes_follow_from_the_file),
        cmocka_unit_test(a_fault_names_its_row),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
