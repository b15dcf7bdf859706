#!/usr/bin/env bats
# Labels in lists, in file names, in nested folders and in arrays; deep pixels.

load data

CLASSES='[.class_names, .class_counts]'
THREE='[["pattern00","pattern01","pattern02"],[10,10,10]]'

# Thirty photos in photos/pattern00 to photos/pattern02; photo N is of class N % 3.
make_photos() {
    needs_libvips
    sample-data photos . --training 30 --classes 3
}

# The same photos as set/images/000.jpg and so on.
make_flat() {
    make_photos
    mkdir -p set/images
    for n in {0..29}; do cp "photos/pattern0$((n % 3))/$n.jpg" "$(printf set/images/%03d.jpg "$n")"; done
}

# FORMAT [FIRST LAST]: a line for each photo, from its number and its class's.
rows() {
    # shellcheck disable=SC2059
    for n in $(seq "${2:-0}" "${3:-29}"); do printf "$1\n" "$n" $((n % 3)); done
}

@test "a list gives the same data set however it names its pictures and is saved" {
    make_flat
    { echo file,label && rows 'images/%03d.jpg,pattern0%d'; } >set/labels.csv
    expected=$(fingerprint set/labels.csv)
    [[ $(described "$CLASSES" set/labels.csv) == "$THREE" && $(fingerprint set) == "$expected" ]]
    tar -cf set.tar set && [[ $(fingerprint set.tar) == "$expected" ]]
    { printf 'My photos\r\n\r\nID;Kind\r\n' && rows '%d;pattern0%d\r'; } >set/spreadsheet.csv
    { echo Bild,Klasse && rows 'C:\\\\me\\\\images\\\\%03d.JPG,pattern0%d' | tac; } >set/windows.csv
    rows './images/%03d.jpg pattern0%d' >set/spaces.txt
    rows "$PWD/set/images/%03d.jpg\tpattern0%d" >set/absolute.tsv
    { echo ,image_id,label,class_name && rows '%d %d' | awk '{ print $1 "," $1 "," $2 ",pattern0" $2 }'; } >set/pandas.csv
    { echo image,pattern00,pattern01,pattern02 &&
        rows '%d %d' | awk '{ print $1 "," ($2 == 0) "," ($2 == 1) "," ($2 == 2) }'; } >set/one-hot.csv
    awk '{ print (NR > 1 ? NR - 1 : "id") "," $0 }' set/one-hot.csv >set/numbered-one-hot.csv
    for list in set/*.?sv set/*.txt; do
        [[ $(fingerprint "$list") == "$expected" ]] || { echo "$list" && false; }
    done
    refused "several lists" data_file set
}

@test "an accent is the same whether macOS or a keyboard wrote it" {
    make_flat
    typed=$'caf\xc3\xa9' decomposed=$'cafe\xcc\x81'
    mv set/images "set/$decomposed"
    { rows "$typed/%03d.jpg,$typed %d" 0 14 && rows "$decomposed/%03d.jpg,$decomposed %d" 15 29; } >set/labels.csv
    [[ $(described '[.class_names[0], .class_counts]' set/labels.csv) == "[\"$typed 0\",[10,10,10]]" ]]
}

@test "a class is one however its accents are encoded, and in either case of any script" {
    make_flat
    typed=$'\xc3\xa9clair' decomposed=$'e\xcc\x81clair' capital=$'\xc3\x89clair'
    mkdir -p both/{train,test}/other
    cp -r photos/pattern00 "both/train/$typed" && cp -r photos/pattern01 "both/test/$decomposed"
    mv photos/pattern02/?.jpg both/test/other && mv photos/pattern02/* both/train/other
    [[ $(described "$CLASSES" both) == "[[\"other\",\"$typed\"],[10,20]]" ]]
    mv "both/test/$decomposed" both/train
    [[ $(described "$CLASSES" both) == "[[\"other\",\"$typed\"],[10,20]]" ]]
    { rows "%03d.jpg,$typed %d" 0 14 && rows "%03d.jpg,$capital %d" 15 29; } >set/words.csv
    [[ $(described .class_counts set/words.csv) == '[10,10,10]' ]]
    { rows $'%03d.jpg,\xd0\x96%.0s' 0 14 && rows $'%03d.jpg,\xd0\xb6%.0s' 15 29; } >set/letters.csv
    [[ $(described .class_counts set/letters.csv) == '[15,15]' ]]
}

@test "a list keeps to the folders of the splits" {
    make_flat
    mkdir set/{train,test}
    mv set/images/02?.jpg set/test && mv set/images/* set/train
    rows '%03d.jpg,%d' >set/labels.csv
    [[ $(described '[.training + .validation, .test]' set/labels.csv) == '[20,10]' ]]
    expected=$(rows '%03d.jpg,%d' 20 29 >set/test.csv && fingerprint set/test.csv)
    for n in {0..9}; do cp "set/train/00$n.jpg" "set/train/02$n.jpg"; done
    [[ $(fingerprint set/test.csv) == "$expected" ]]
}

@test "a list beside the pictures is never passed over in silence" {
    make_photos
    mkdir sites
    for n in {0..29}; do cp "photos/pattern0$((n % 3))/$n.jpg" "sites/$( ((n < 15)) && echo north || echo south)_$n.jpg"; done
    { echo file,breed,age && find sites -name '*.jpg' -printf '%f\n' | awk '{ print $1 "," NR % 3 "," NR % 2 }'; } >sites/about.csv
    refused "LABELS=age (2 classes); or take the classes from the files' names" data_file sites
    [[ $(described .class_counts --labels breed sites) == '[10,10,10]' ]]
    [[ $(described .class_names --labels top sites) == '["north","south"]' ]]
    cp sites/about.csv photos
    data_file photos 2>&1 | grep "if they are in photos/about.csv, name that as DATA"
}

@test "a list's splits and groups are kept" {
    make_flat
    needs_python numpy
    { echo file,label,split && rows '%03d.jpg,%d,Train' 0 17 && rows '%03d.jpg,%d,val' 18 20 &&
        rows '%03d.jpg,%d,TEST' 21 29; } >set/splits.csv
    [[ $(described '[.training, .validation, .test]' set/splits.csv) == '[18,3,9]' ]]
    sed -i '3s/Train/later/' set/splits.csv
    refused "line 3: the split 'later' is not train, val or test" data_file set/splits.csv
    { echo file,label,group && rows '%d %d' | awk '{ print $1 "," $2 ",visit " $1 % 15 }'; } >set/groups.csv
    check layouts_numpy groups set/groups.csv
}

@test "train.txt brings val.txt and test.txt, and folders name its numbered classes" {
    make_photos
    list() { rows '%d %d' "$@" | awk '{ print "pattern0" $2 "/" $1 ".jpg, " 2 - $2 ", " ($2 > 0) }'; }
    list 0 17 >photos/train.txt && list 18 20 >photos/val.txt && list 21 29 >photos/test.txt
    [[ $(described "$CLASSES" photos/train.txt) == "$THREE" ]]
    [[ $(described '[.training, .validation, .test]' photos/train.txt) == '[18,3,9]' ]]
    [[ $(described '[.class_counts, .test]' --labels 3 photos/train.txt) == '[[10,20],9]' ]]
    cut -d , -f 1 photos/test.txt >unlabelled && mv unlabelled photos/test.txt
    [[ $(described '.class_counts' photos/train.txt) == '[7,7,7]' ]]
}

@test "a doubtful list is refused with the choices, and its gaps are listed" {
    make_flat
    { echo file,breed,colour && rows '%d %d' | awk '{ print $1 "," $2 "," $1 % 2 }'; } >set/two.csv
    refused "LABELS=breed (3 classes) or LABELS=colour (2 classes)" data_file set/two.csv
    [[ $(described .class_counts --labels Colour set/two.csv) == '[15,15]' ]]
    refused "no column 'size'" data_file --labels size set/two.csv
    { echo file,label && rows '%d,%d' 0 27 && printf '28,\n29,N/A\n77,1\n0,0\n'; } >set/gaps.csv
    [[ $(described '[.class_counts, [.left_out[].file]]' set/gaps.csv) == '[[10,9,9],["images/028.jpg","images/029.jpg","77"]]' ]]
    echo 0,2 >>set/gaps.csv
    refused "line 34: 0 has the class '2' here and '0' before" data_file set/gaps.csv
    rows 'images/%03d.jpg%.0s' >set/bare.csv
    refused "has no column of classes" data_file set/bare.csv
    rows '%d,%d.00e+00' >set/numpy.csv
    [[ $(described .class_names set/numpy.csv) == '["0","1","2"]' ]]
    rows 'other%d.jpg,%d' >set/lost.csv
    refused "30 of its 30 pictures are not in its folder" data_file set/lost.csv
    cp -r set/images set/masks
    refused "'0' could be images/000.jpg or masks/000.jpg" data_file --labels breed set/two.csv
}

@test "a list is imported again when it or a listed picture changes, and only then" {
    make_flat
    rows 'images/%03d.jpg,%d' >set/labels.csv
    before=$(fingerprint set/labels.csv)
    touch set/notes.txt && cp set/images/000.jpg set/images/unlisted.jpg
    data_file set/labels.csv
    [[ $(find cache/data/receipts -type f | wc -l) == 1 ]]
    sample-data photos more --training 1 --seed 2
    cp more/photos/pattern00/0.jpg set/images/003.jpg
    [[ $(fingerprint set/labels.csv) != "$before" ]]
    sed -i '1s/,0/,1/' set/labels.csv
    [[ $(described .class_counts set/labels.csv) == '[9,11,10]' ]]
}

@test "the class may be in each file's name, but a camera's names are none" {
    make_photos
    # FOLDER FORMAT: copies the photos under names made of a class's letter and a number.
    named() {
        mkdir -p "$1"
        local letters=(a b c)
        # shellcheck disable=SC2059
        for n in {0..29}; do cp "photos/pattern0$((n % 3))/$n.jpg" "$1/$(printf "$2" "${letters[n % 3]}" "$n")"; done
    }
    named dots '%s.%d.jpg' && named words 'pitted_%s_%d.JPG' && named windows '%s (%d).jpg'
    [[ $(described "$CLASSES" dots) == '[["a","b","c"],[10,10,10]]' && $(fingerprint windows) == "$(fingerprint dots)" ]]
    [[ $(described .class_names words) == '["pitted_a","pitted_b","pitted_c"]' ]]
    named contest/train '%s.%d.jpg' && mkdir contest/test && cp photos/pattern00/* contest/test
    [[ $(described '[.class_counts, (.left_out | length)]' contest) == '[[10,10,10],10]' ]]
    named takes '%s_1_%d.jpg' && for n in 0 3 6 9 12; do mv "takes/a_1_$n.jpg" "takes/a_2_$n.jpg"; done
    refused "3 classes such as 'a', or 4 such as 'a_1'; choose the first with LABELS=top" data_file takes
    [[ $(described .class_counts --labels top takes) == '[10,10,10]' ]]
    [[ $(described .class_counts --labels deepest takes) == '[5,5,10,10]' ]]
    named camera 'IMG_%.0s%d.jpg' && for n in {0..9}; do mv "camera/IMG_$n.jpg" "camera/DSC_$n.jpg"; done
    refused "no folders of classes" data_file camera
}

@test "nested folders are classes where that is evident, and otherwise a choice" {
    make_photos
    mkdir -p nested/{fruit,tools}
    cp -r photos/pattern0[01] nested/fruit && cp -r photos/pattern02 nested/tools
    refused "2 classes such as 'fruit', or 3 such as 'pattern00'; choose" data_file nested
    [[ $(described "$CLASSES" --labels deepest nested) == "$THREE" ]]
    [[ $(described "$CLASSES" --labels top nested) == '[["fruit","tools"],[20,10]]' ]]
    mv nested/tools/pattern02 nested/tools/pattern00
    [[ $(described .class_names --labels 2 nested) == '["fruit/pattern00","fruit/pattern01","tools/pattern00"]' ]]
    mv nested/fruit/pattern00 nested/fruit/2024 && mv nested/fruit/pattern01 nested/fruit/2025-03
    [[ $(described .class_names nested) == '["fruit","tools"]' ]]
    mkdir -p shallow/fruit && cp -r photos/pattern0[01] shallow/fruit
    for class in bread milk tea; do cp -r photos/pattern02 "shallow/$class"; done
    refused "4 classes such as 'fruit', or 5 such as 'pattern00'" data_file shallow
    for n in {0..29}; do
        class=pattern0$((n % 3))
        folder=shop/$([[ $n -lt 21 ]] && echo train || echo test)/aisle$((n % 3 / 2))/$class
        mkdir -p "$folder" && cp "photos/$class/$n.jpg" "$folder/${class}_$n.jpg"
    done
    mkdir shop/test/aisle1/shelf && mv shop/test/aisle1/pattern02 shop/test/aisle1/shelf
    [[ $(described "$CLASSES" shop) == "$THREE" ]]
}

@test "arrays of every type and order give NumPy's pixels and labels" {
    needs_python numpy
    check layouts_numpy arrays .
}

@test "arrays that are no labelled pictures are refused with the cause" {
    needs_python numpy
    check layouts_numpy wrong_arrays .
}

@test "10 and 12 bits and floating point give the pixels of 8 bits" {
    needs_libvips
    needs_python "numpy, PIL"
    check layouts_numpy deep .
}

@test "the range ignores test pictures, hot pixels and NaN" {
    needs_libvips
    needs_python "numpy, PIL"
    check layouts_numpy range_is_robust .
}

@test "deep pictures in two units are refused, or named where they could be merely dark" {
    needs_libvips
    needs_python "numpy, PIL"
    check layouts_numpy mixed_units .
    refused "are in different units, so 24 such as the first" data_file two
    data_file one 2>&1 | grep "from 0 to 4095, so 24 such as one/a/0.tif"
    sample-model "$(data_file sound 2>messages)" model.safetensors
    predict model.safetensors sound >answers.csv 2>>messages
    [[ $(<messages) != *unit* ]]
    predict model.safetensors one 2>&1 >answers.csv | grep "so 24 such as one/a/0.tif"
    score model.safetensors one 2>&1 >score.json | grep "so 24 such as one/a/0.tif"
}
