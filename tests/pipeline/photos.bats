#!/usr/bin/env bats
# Photos as people keep them.

load data

# Sixty photos in photos/pattern00 to photos/pattern02, numbered across the classes.
make_photos() {
    needs_libvips
    sample-data photos . --training 60 --classes 3 "$@"
}

@test "formats, depths, alpha and EXIF orientations give Pillow's picture" {
    needs_libvips
    needs_python "numpy, PIL"
    check photos_pillow formats photos
}

@test "every real sample imports, and the eight orientations are one upright picture" {
    needs_libvips
    needs_real image-samples
    needs_python "numpy, PIL"
    check photos_pillow samples "$CROW_REAL_DATA/image-samples"
}

@test "no real flower is left out, whatever its colour profile" {
    needs_libvips
    needs_real photos/flowers
    [[ $(described '[.class_counts, .left_out]' "$CROW_REAL_DATA/photos/flowers") == '[[60,60,60,60,60],[]]' ]]
}

@test "litter, wrapping folders and archives change nothing" {
    make_photos
    expected=$(fingerprint photos)
    mkdir -p photos/__MACOSX/pattern00 photos/.thumbnails "outer/My Fotos"
    for name in .DS_Store Thumbs.db pattern00/._0.jpg __MACOSX/pattern00/0.jpg .thumbnails/1.jpg; do
        cp photos/pattern00/0.jpg "photos/$name"
    done
    echo "BMW, by the road" | tee photos/notes.txt >photos/pattern01/README
    mv photos/pattern00 photos/pattern01 photos/__MACOSX photos/.[Dt]* photos/[Tn]* "outer/My Fotos"
    ln -s "$PWD/photos/pattern02" "outer/My Fotos"
    tar -czhf all.tar.gz outer
    [[ $(described '[.fingerprint, .left_out]' outer) == "[\"$expected\",[]]" ]]
    [[ $(fingerprint all.tar.gz) == "$expected" ]]
}

@test "names in any script pass through a zip in any locale" {
    make_photos
    needs_python zipfile
    mv photos/pattern00 "photos/crème brûlée"
    mv photos/pattern01 photos/猫
    mkdir -p photos/猫/2024/may && mv photos/猫/1* photos/猫/2024/may
    "$CROW_PYTHON" -X utf8 -m zipfile -c all.zip photos
    [[ $(LC_ALL=C described '[.class_names, .class_counts]' all.zip) == \
        '[["crème brûlée","pattern02","猫"],[20,20,20]]' ]]
    mv photos/pattern02 photos/$'caf\xe9'
    [[ $(described '.class_names[0]' photos) == caf%E9 ]]
}

@test "given splits are honoured in any case, above the classes or inside them" {
    make_photos
    for class in pattern0{0,1,2}; do
        mkdir -p "above/Train/$class" "above/VALID/${class^^}" "inside/$class"/{train,val}
        cp "photos/$class"/??.jpg "above/Train/$class" && cp "photos/$class"/??.jpg "inside/$class/train"
        cp "photos/$class"/?.jpg "above/VALID/${class^^}" && cp "photos/$class"/?.jpg "inside/$class/val"
    done
    [[ $(described '[.validation, .training + .test]' above) == '[10,50]' ]]
    [[ $(described '[.validation, .training + .test]' inside) == '[10,50]' ]]
    mv above/VALID above/test
    [[ $(described '[.test, .training + .validation, .classes]' above) == '[10,50,3]' ]]
    mkdir -p doubled/{training_set,test_set}
    cp -r above/Train doubled/training_set/training_set && cp -r above/test doubled/test_set/test_set
    # In caches that remember no earlier split.
    [[ $(fingerprint --cache one doubled) == "$(fingerprint --cache two above)" ]]
}

@test "a stray picture or folder never mixes given splits" {
    make_photos
    for class in pattern0{0,1,2}; do
        mkdir -p "inside/$class"/{train,test} "beside/images"/{train,test}/"$class"
        cp "photos/$class"/??.jpg "inside/$class/train" && cp "photos/$class"/?.jpg "inside/$class/test"
        cp "photos/$class"/??.jpg "beside/images/train/$class" && cp "photos/$class"/?.jpg "beside/images/test/$class"
    done
    mv inside/pattern00/train/12.jpg inside/pattern00/cover.jpg
    [[ $(described '[.test, .training + .validation]' inside) == '[10,50]' ]]
    mv inside/pattern01/train/* inside/pattern01
    [[ $(described '[.test, .training + .validation]' inside) == '[10,50]' ]]
    mkdir beside/docs && cp photos/pattern00/1?.jpg beside/docs
    refused "'docs' holds no train, val or test folder" data_file beside
}

@test "a hard link in a tar is the picture that it links to" {
    make_photos
    ln photos/pattern00/0.jpg photos/pattern00/again.jpg
    tar -cf all.tar photos
    tar -tvf all.tar | grep -q '^h'
    [[ $(fingerprint all.tar) == "$(fingerprint photos)" ]]
}

@test "a class may be called train, and letters and directions are not mirrored" {
    make_photos
    mv photos/pattern00 photos/train
    [[ $(described '[.classes, .mirrors]' photos) == '[3,true]' ]]
    mv photos/pattern01 photos/turnLeft && mv photos/pattern02 "photos/right turn"
    [[ $(described .mirrors photos) == false ]]
    mv photos/turnLeft photos/b && mv "photos/right turn" photos/B
    [[ $(described '[.classes, .mirrors]' photos) == '[3,false]' ]]
    mv photos/b photos/n01440764 && mv photos/B photos/n01443537
    [[ $(described .mirrors photos) == true ]]
}

@test "what can't be decoded is listed and left out, and a new photo is noticed" {
    make_photos --size 64
    cp photos/pattern00/0.jpg photos/pattern00/huge.jpg
    frame=$(LC_ALL=C grep -obUaP '\xff\xc0' photos/pattern00/0.jpg | head -n 1 | cut -d : -f 1)
    overwrite photos/pattern00/huge.jpg $((frame + 5)) '\xea\x60\xea\x60'
    head -c 1500 photos/pattern00/0.jpg >photos/pattern00/cut.jpg
    echo '<svg/>' >photos/pattern01/text.png
    : >photos/pattern01/empty.jpg
    run data_file photos
    [[ $status == 0 && $output == *"huge.jpg: it has 60000 x 60000 pixels"* ]]
    [[ $output == *"cut.jpg: it cannot be decoded"* && $output == *"empty.jpg: it is empty"* ]]
    [[ $(described '[.class_counts, (.left_out | length)]' photos) == '[[20,20,20],4]' ]]
    sample-data photos more --training 1 --seed 2
    cp more/photos/pattern00/0.jpg photos/pattern02/new.jpg
    [[ $(described .class_counts photos) == '[20,20,21]' ]]
}

@test "pictures are read again once their decoder is installed" {
    make_photos
    needs_python PIL
    "$CROW_PYTHON" -c "from PIL import Image; Image.new('RGB', (9, 9), 'red').save('photos/pattern00/red.bmp')"
    [[ $(described '.left_out' --cache other photos) == '[]' ]] || skip "libvips reads no BMP"
    # libvips looks for its modules, which read BMP among others, under VIPSHOME.
    mkdir bare
    reason=$(VIPSHOME=$PWD/bare described '.left_out[].reason' photos)
    [[ $reason ]] || skip "libvips has its BMP reader built in"
    [[ $reason == *"has no decoder for its format" ]]
    [[ $(described '[.class_counts, .left_out]' photos) == '[[21,20,20],[]]' ]]
}

@test "a HEIC that libheif can't read is listed with the cause and the version that iOS 18 needs" {
    make_photos
    printf '\0\0\0\030ftypheic\0\0\0\0mif1heic\0\0\0\014meta\0\0\0\0' >photos/pattern00/new.heic
    reason=$(described '.left_out[].reason' photos)
    [[ $reason != *"has no decoder"* ]] || skip "libvips reads no HEIC"
    [[ $reason == "it cannot be decoded ("?*"); HEIC from iOS 18 on needs libheif 1.18"* ]]
}

@test "a zip in Deflate64 is not called damaged" {
    make_photos
    needs_python zipfile
    "$CROW_PYTHON" -m zipfile -c all.zip photos/pattern00/0.jpg
    directory=$(LC_ALL=C grep -obUaP 'PK\x01\x02' all.zip | tail -n 1 | cut -d : -f 1)
    overwrite all.zip 8 '\x09' && overwrite all.zip $((directory + 10)) '\x09'
    refused "such as Deflate64, which Windows uses above 2 GB; unpack it" data_file all.zip
}

# The race that this lock prevents is too rare to wait for.
@test "libvips compiles and frees liborc's code only through our lock" {
    make_photos
    LD_BIND_NOW=1 LD_DEBUG=bindings LD_DEBUG_OUTPUT=bindings data_file --size 8 photos
    grep -hE 'file \S*libvips\S* .*orc_program_(compile|free)\b' bindings.* >orc || skip "libvips has no liborc"
    [[ $(grep -c 'to \S*pictures.so' orc) == 2 ]]
}

@test "too few classes or pictures are refused with the layout expected" {
    make_photos
    refused "no folders of classes; photos need a folder for each class" data_file photos/pattern00
    mkdir -p one empty few/rare flat && cp -r photos/pattern00 one && cp -r photos/pattern00 few
    refused "only one class, 'pattern00'; photos need" data_file one
    refused "no pictures" data_file empty
    cp -r photos/* flat && mv flat/pattern01 flat/test
    refused "'test' may be a class or a split" data_file flat
    mkdir flat/train && mv flat/pattern0? flat/train && mv flat/test flat/unsorted
    refused "'train' may be a class or a split" data_file flat
    cp photos/pattern01/[14].jpg few/rare
    refused "'rare' has 2 pictures of its own to train on; each class needs at least 3; photos need" data_file few
    cp few/rare/1.jpg "few/rare/1 (copy).jpg"
    run data_file few
    [[ $status == 0 && $output == *"'rare' cannot be in every split"* ]]
    cp photos/pattern01/7.jpg few/rare
    [[ $(described .class_counts few) == '[20,4]' ]]
}
