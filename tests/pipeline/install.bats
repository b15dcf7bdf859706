#!/usr/bin/env bats
# The installed command, and the source archive.

load runs

PREFIX="/opt/it's #1 here"

install_copy() {
    make -C "$ROOT" install DESTDIR="$PWD/stage" PREFIX="$PREFIX"
    PATH=$PWD/stage$PREFIX/bin:$PATH
}

listing() { find stage -printf '%p %s %T@\n' | sort; }

@test "the installed command searches and predicts in another folder, and writes only there" {
    [[ -e $CROW_BIN/../lib/crow-nas/pictures.so ]] || skip "built without libvips"
    install_copy
    before=$(listing)
    mkdir 'my work' && cd 'my work'
    sample_data photos . --training 24 --classes 2 --size 16
    mv photos 'My Photos'
    crow-nas search DATA='My Photos' OUT=run 'NODES=2,2' TRAININGS=2 EPOCHS=1 FINAL_EPOCHS=1 FINALISTS=1
    [[ -s run/model.safetensors && -s run/report.html ]]
    crow-nas predict MODEL=run INPUT='My Photos' >answers.csv
    [ "$(column answers.csv file | wc -l)" -eq "$(find 'My Photos' -name '*.*' -type f | wc -l)" ]

    [[ $(crow-nas --version) =~ ^crow-nas\ [0-9.]+$ ]]
    [[ $(crow-nas --help) == 'Usage: crow-nas '*search*DATA* ]]
    [ "$(crow-nas tool decode 100 | jq -r .genome)" = 100 ]
    run crow-nas test
    [[ $status != 0 && $output == *"run make in a checkout"* ]]
    cd ..
    [ "$(listing)" = "$before" ]
    make -C "$ROOT" uninstall DESTDIR="$PWD/stage" PREFIX="$PREFIX"
    [ -z "$(find stage ! -type d)" ]
}

@test "the installed command's failures are one line, without Make's insides" {
    install_copy
    one_line() {
        run crow-nas "${@:2}"
        [[ $status == 2 && $output == @($1) && $output != *$'\n'* && $output != *[Mm]ake:* ]] ||
            { echo "$output" && return 1; }
    }
    one_line "crow-nas: there is no target 'export'; ?crow-nas help? lists them" export MODEL=run
    one_line 'crow-nas: compare needs TABLE=*accuracy' compare
    one_line 'conduct: there is no setting MODEL; ?crow-nas help? lists them' search MODEL=x
    one_line 'conduct: GENOME applies only to ?crow-nas train?' search GENOME=100
    one_line "crow-nas: unrecognized option '--data'" search --data
    run crow-nas status OUT=none FLOCK=3
    [[ $output == *'crow-nas: FLOCK has no effect on status'* && $output != */dev/fd/* ]]
}

@test "the archive of make dist holds the last commit, and knows its name" {
    git -C "$ROOT" rev-parse HEAD &>/dev/null || skip "not a git checkout"
    git clone -q "file://$ROOT" clone
    make -C clone dist
    tar -xzf clone/crow-nas-*.tar.gz
    diff -r --exclude={.git,'*.tar.gz',commit} clone crow-nas-*/
    [[ $(git -C clone rev-parse HEAD) == "$(cat crow-nas-*/stages/install/commit)"* ]]
}

@test "install leaves alone a folder of that name that it did not make" {
    mkdir -p "stage$PREFIX/lib/crow-nas" && touch "stage$PREFIX/lib/crow-nas/notes"
    run make -C "$ROOT" uninstall DESTDIR="$PWD/stage" PREFIX="$PREFIX"
    [[ $status != 0 && $output == *"is not an installed copy"* ]]
    [ -e "stage$PREFIX/lib/crow-nas/notes" ]
}
