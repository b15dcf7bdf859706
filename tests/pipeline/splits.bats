#!/usr/bin/env bats
# Groups of copies, and splits that stay put.

load data

check_photos() {
    needs_libvips
    needs_python "numpy, PIL"
    check splits_pillow "$1"
}

@test "turned, cropped, mirrored, dimmed and resized copies are one group, on any number of cores" {
    check_photos copies
}

@test "thirty copies each of fourteen photos are fourteen groups" {
    check_photos many_copies_of_few
}

@test "each video is one group, and each class has one in every split" {
    check_photos videos
}

@test "parts under a fixed camera are not taken for copies" {
    check_photos fixed_camera
}

@test "given splits keep their copies, which are counted and marked" {
    check_photos given_splits
}

@test "adding, removing, copying, renaming and resizing photos moves no other" {
    check_photos stay_put
}

@test "large classes keep their splits in another cache, and a damaged record is named" {
    check_photos without_the_record
}

@test "photos that join a training and a test photo move neither, and mark the second" {
    check_photos bridge
}

@test "a class that loses its last test photo gets another, with a notice" {
    check_photos emptied_split
}

# The fingerprints are those that version 0.1.0 gives.
@test "an official format keeps its fingerprint, and a run on photos gets its first splits back" {
    check_photos fixed_files
    [[ $(fingerprint cifar) == 9d965407bcd33c55b0e4c32a791f0af2 ]]
    first=7ef9154d3f4c407537047e77d589b2b4
    [[ $(fingerprint photos) != "$first" ]]
    [[ $(fingerprint --resume "$first" photos) == "$first" ]]
    rm photos/cat/0.png
    [[ $(fingerprint --resume "$first" photos) == "$first" ]]
    rm -r cache/data
    refused "does not hold what this run began with" data_file --resume "$first" photos
}
