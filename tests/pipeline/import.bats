#!/usr/bin/env bats
# The official formats, archives, downloads and the cache.

load data

teardown() { [[ -z ${server:-} ]] || kill "$server"; }

# Serves the folder $1 on loopback, and sets `address`.
serve() {
    "$CROW_PYTHON" -um http.server --bind 127.0.0.1 --directory "$1" 0 >server.log 2>&1 3>&- &
    server=$!
    until address=$(grep -om1 'http://127.0.0.1:[0-9]*' server.log); do
        kill -0 "$server" && sleep 0.05
    done
}

@test "each official format gives NumPy's images and labels, and a stratified tenth" {
    needs_python numpy
    for format in mnist cifar10 cifar100; do
        folder=$(sample-data $format data --training 1030)
        check import_numpy "$folder" "$(data_file $format)"
    done
}

@test "a name, a folder, a folder above it and each kind of archive give one data set" {
    folder=$(sample-data cifar10 data --training 50 --test 10)
    expected=$(fingerprint "$folder/")
    tar -C data -czf cifar-10-binary.tar.gz cifar-10-batches-bin
    sample-data cifar10 old --training 50 --test 10 --seed 2
    tar -C old/cifar-10-batches-bin -cf flat.tar . && tar -C "$folder" -rf flat.tar .
    [[ $(fingerprint CIFAR-10) == "$expected" && $(fingerprint data) == "$expected" ]]
    [[ $(fingerprint cifar10 --data-dir .) == "$expected" && $(fingerprint flat.tar) == "$expected" ]]
    [[ $(fingerprint "$folder" --seed 2) != "$expected" ]]
}

@test "IDX files may be unzipped or dotted, and numbered classes are never mirrored" {
    folder=$(sample-data mnist data)
    expected=$(fingerprint mnist)
    [[ $(fingerprint mnist --data-dir "$folder") == "$expected" ]]
    gunzip "$folder"/*
    mv "$folder"/train-images{-,.}idx3-ubyte
    [[ $(fingerprint "$folder") == "$expected" && $(described .mirrors "$folder") == false ]]
    [[ $(described .mirrors "$folder" --mirrors yes) == true ]]
}

@test "the real MNIST and Fashion-MNIST are told apart by their content" {
    needs_real mnist
    [[ -d /usr/share/datasets/fashion-mnist ]] || skip "no system copy of Fashion-MNIST"
    facts='[.class_names[9], .mirrors, .training, .validation, .test]'
    [[ $(described "$facts" "$CROW_REAL_DATA/mnist") == '["9",false,54000,6000,10000]' ]]
    [[ $(described "$facts" fashion-mnist --data-dir "$CROW_REAL_DATA/mnist") == \
        '["Ankle boot",true,54000,6000,10000]' ]]
}

@test "Tiny-ImageNet as a folder or a zip has its names, and its validation images to test on" {
    needs_libvips
    needs_python zipfile
    folder=$(sample-data tiny-imagenet data --training 40 --test 6)
    [[ $(described '[.class_names[1], .class_counts, .test, .photos]' tiny-imagenet) == \
        '["pattern01",[12,12,11,11],6,false]' ]]
    "$CROW_PYTHON" -m zipfile -c tiny.zip "$folder"
    [[ $(fingerprint tiny.zip) == "$(fingerprint "$folder")" ]]
    rm "$folder/val/images/val_3.JPEG"
    refused "val_3.JPEG is missing" data_file "$folder"
}

@test "a cut, foreign or missing file and a wrong label are refused by name" {
    cifar=$(sample-data cifar10 data --training 50 --test 10)
    overwrite "$cifar/test_batch.bin" 3073 '\x0a'
    refused "test_batch.bin: image 2 has the label 10" data_file "$cifar"
    truncate -s -1 "$cifar/data_batch_3.bin"
    refused "data_batch_3.bin: it is cut short" data_file "$cifar"
    rm "$cifar/data_batch_2.bin"
    refused "data_batch_2.bin is missing" data_file "$cifar"

    idx=$(sample-data mnist data)
    refused "several data sets" data_file data
    gunzip "$idx"/*labels*
    overwrite "$idx/t10k-labels-idx1-ubyte" 8 '\x04'
    refused "t10k-labels-idx1-ubyte: image 1 has the label 4" data_file "$idx"
    overwrite "$idx/train-labels-idx1-ubyte" 9 '\x0a'
    refused "train-labels-idx1-ubyte: image 2 has the label 10" data_file "$idx"
    truncate -s -4 "$idx/train-images-idx3-ubyte.gz"
    refused "train-images-idx3-ubyte.gz: it is cut short" data_file "$idx"
    echo '<html>Not found, sorry</html>' >"$idx/train-images-idx3-ubyte.gz"
    refused "not an IDX file" data_file "$idx"
    refused "known name" data_file cifar11
    [[ $(ls cache/data) == lock ]]
}

@test "sizes past the limits are refused under a cap on memory" {
    idx=$(sample-data mnist data)
    gunzip "$idx"/train-images*
    ulimit -v 300000
    overwrite "$idx/train-images-idx3-ubyte" 4 '\x7f\xff\xff\xff'
    refused "cut short" data_file "$idx"
    overwrite "$idx/train-images-idx3-ubyte" 8 '\x00\x01\x00\x00'
    refused "a side may be 1 to" data_file "$idx"
    refused "size of photos" data_file "$idx" --size 100000
}

@test "a cut or altered archive is refused" {
    sample-data cifar10 data --training 50 --test 10
    tar -czf whole.tgz data
    head -c 90000 whole.tgz >cut.tgz
    refused "cut.tgz is not a folder or a whole" data_file cut.tgz
    overwrite whole.tgz $(($(stat -c %s whole.tgz) - 8)) 'junk'
    refused "damaged" data_file whole.tgz
    echo text >notes.zip
    refused "notes.zip is not a folder" data_file notes.zip
}

@test "an archive writes nothing under its members' names" {
    folder=$(sample-data mnist data)
    mkdir -p inner/run outside
    ln -s "$PWD/outside" link
    touch file
    tar -cPf hostile.tar "$folder" link
    for name in ../../escaped "$PWD/outside/escaped" link/escaped; do
        tar -rPf hostile.tar --transform "s|^file|$name|" file
    done
    [[ $(fingerprint hostile.tar --cache inner/run) == "$(fingerprint "$folder")" ]]
    [[ -z $(find .. -name escaped) ]]
}

@test "unchanged data is not imported again, but changed data and a damaged copy are" {
    folder=$(sample-data cifar10 data --training 50 --test 10)
    file=$(data_file cifar10)
    cp "$file" sound
    inode=$(stat -c %i "$file")
    before=$(stat -c %i cache/data/receipts/*)
    [[ $(data_file cifar10) == "$file" && $(stat -c %i cache/data/receipts/*) == "$before" ]]
    touch "$folder"/*
    [[ $(data_file cifar10) == "$file" && $(stat -c %i "$file") == "$inode" ]]
    overwrite "$file" 100000 'damage'
    cmp "$(data_file cifar10)" sound
    : >"$file"
    cmp "$(data_file cifar10)" sound
    truncate -s 5 cache/data/receipts/*
    [[ $(data_file cifar10) == "$file" ]]

    cp -p "$folder/test_batch.bin" before
    overwrite "$folder/test_batch.bin" 9 'edit'
    touch -r before "$folder/test_batch.bin"
    [[ $(data_file cifar10) != "$file" ]]
}

@test "imports at the same time agree on one whole file, and clear what a killed one left" {
    mkdir -p cache/data && touch cache/data/killed.dataset.host.1.part
    sample-data cifar10 data
    seq 4 | xargs -P 4 -I{} import -o path{} data
    [[ $(sort -u path?) == "$(echo cache/data/*.dataset)" ]]
    [[ -z $(find cache -name '*.part') ]]
}

@test "a failed download says which file to put where, and keeps nothing" {
    refused "put http://127.0.0.1:1/cifar-10-binary.tar.gz into data/" data_file cifar10
    refused "t10k-labels-idx1-ubyte.gz from http://127.0.0.1:1/ into data/mnist/" data_file mnist
    needs_python http.server
    serve "$(sample-data mnist site)"
    refused "wrong checksum" import --server "$address" mnist
    refused "404" import --server "$address" cifar100
    [[ $(ls -A data) == .lock ]]
}

@test "two runs download the real MNIST once, and check its sums" {
    needs_real mnist
    needs_python http.server
    serve "$CROW_REAL_DATA/mnist"
    seq 2 | xargs -P 2 -I{} import --server "$address" -o path{} mnist
    cmp path1 path2
    diff -r data/mnist "$CROW_REAL_DATA/mnist"
    [[ $(grep -c GET server.log) == 4 ]]
}
