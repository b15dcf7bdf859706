/* Downloads from a server on loopback that fails as real ones do. */
#include <arpa/inet.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "data/download.h"
#include "support/unit.h"

/* The example in the standard that defines SHA-256. */
static const char CONTENT[] = "abc";
static const char SUM[] = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

#define CUT "200 OK\r\nContent-Length: 3\r\n\r\na"
#define WHOLE "200 OK\r\nContent-Length: 3\r\n\r\nabc"
#define REST "206 Partial\r\nContent-Range: bytes 1-2/3\r\nContent-Length: 2\r\n\r\nbc"
#define ERROR(status) status " Error\r\nContent-Length: 0\r\n\r\n"

typedef struct {
    int socket;
    const char *const *replies; /* one for each request, then nullptr */
    int served, resumed;
} server;

static void *serve(void *context) {
    server *site = context;
    for (int client;
         site->replies[site->served] && (client = accept(site->socket, nullptr, nullptr)) >= 0;) {
        char request[1024] = "";
        if (read(client, request, sizeof request - 1) > 0)
            dprintf(client, "HTTP/1.1 %s", site->replies[site->served++]);
        site->resumed += strstr(request, "Range: bytes=1-") != nullptr;
        close(client);
    }
    return nullptr;
}

/* Checks that every reply was asked for, and how many of the requests were for the rest. */
static bool download_given(const char *const *replies, int resumed) {
    server site = {socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), replies, 0, 0};
    if (site.socket < 0)
        abort();
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    assert_int_equal(bind(site.socket, (struct sockaddr *)&address, size), 0);
    assert_int_equal(listen(site.socket, 1), 0);
    assert_int_equal(getsockname(site.socket, (struct sockaddr *)&address, &size), 0);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, nullptr, serve, &site), 0);
    char *url = text_format("http://127.0.0.1:%d/file", ntohs(address.sin_port));
    const bool downloaded = download(url, SUM, "file");
    free(url);
    shutdown(site.socket, SHUT_RDWR);
    pthread_join(thread, nullptr);
    close(site.socket);
    assert_null(replies[site.served]);
    assert_int_equal(site.resumed, resumed);
    if (downloaded) {
        char *content = file_read("file", nullptr);
        assert_string_equal(content, CONTENT);
        assert_false(file_exists("file.part"));
        free(content);
        unlink("file");
    }
    return downloaded;
}

#define REPLIES(...) ((const char *const[]){__VA_ARGS__, nullptr})

static void a_cut_download_goes_on_where_it_stopped(void **) {
    assert_true(download_given(REPLIES(CUT, ERROR("503"), REST), 2));
}

static void a_server_that_cannot_resume_sends_it_all_again(void **) {
    assert_true(download_given(REPLIES(CUT, WHOLE, WHOLE), 1));
}

static void the_next_run_goes_on_from_what_was_kept(void **) {
    assert_false(download_given(REPLIES(CUT, ERROR("404")), 1));
    assert_non_null(strstr(failure(), "404"));
    assert_true(download_given(REPLIES(REST), 1));
}

static void a_wrong_beginning_is_fetched_again(void **) {
    assert_true(file_write("file.part", "x", 1));
    assert_true(download_given(REPLIES(REST, WHOLE), 1));
}

int main(void) {
    char folder[] = "/tmp/crow-download-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0 || setenv("no_proxy", "127.0.0.1", true) != 0)
        return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cut_download_goes_on_where_it_stopped),
        cmocka_unit_test(a_server_that_cannot_resume_sends_it_all_again),
        cmocka_unit_test(the_next_run_goes_on_from_what_was_kept),
        cmocka_unit_test(a_wrong_beginning_is_fetched_again),
    };
    const int failed = cmocka_run_group_tests(tests, nullptr, nullptr);
    rmdir(folder);
    return failed;
}
