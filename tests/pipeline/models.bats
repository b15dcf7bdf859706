#!/usr/bin/env bats
# Model files, `predict` and `export`.

load data

make_model() {
    needs_libvips
    sample-data photos . --training 12 --classes 3
    sample-model "$(data_file photos)" run/model.safetensors
}

@test "ONNX Runtime agrees with predict in every space, and safetensors opens the weights" {
    needs_libvips
    [[ -e $CROW_BIN/export ]] || skip "built without protobuf-c"
    needs_python "onnx, onnxruntime, safetensors"
    sample-data photos . --training 30 --classes 5 --size 40
    file=$(data_file photos --size 22)
    blocks=(stem8p-res16x2s-skip8x1p-mean-gelu-in100-r1 stem8s-inv8x2-sep16x1p-max-relu-in75-r1
        stem8-sep8x1s-res8x1p-inv12x1s-mean-relu-in100-r1)
    for seed in 1 2 3; do
        sample-model "$file" paper$seed.safetensors --seed $seed --size $((27 - 5 * seed)) --temperature "0.$((3 * seed))"
        sample-model "$file" wide$seed.safetensors --seed $seed --size $((27 - 5 * seed)) --wide
        sample-model "$file" blocks$seed.safetensors --seed $seed --size $((27 - 5 * seed)) --genome "${blocks[seed - 1]}"
    done
    sample-model "$(data_file photos --size 22 --mirrors no)" unmirrored.safetensors --seed 1 --temperature 0.3
    [[ $(predict unmirrored.safetensors photos) != "$(predict paper1.safetensors photos)" ]]
    check models_readers "$file" photos ./*.safetensors
}

@test "predict takes a run or a file, and a picture or a folder at any depth" {
    make_model
    predict run photos/ >all.csv
    [[ $(head -n 1 all.csv) == file,class,probability && $(wc -l <all.csv) == 13 ]]
    row=$(predict run/model.safetensors photos/pattern01/4.jpg | tail -n 1)
    [[ $row =~ ^photos/pattern01/4.jpg,pattern0[0-2],0\.[0-9]{6}$ ]]
    grep -qxF "$row" all.csv
}

@test "a model of grey images takes colour photos of any size" {
    make_model
    sample-model "$(data_file "$(sample-data mnist data --size 12)")" grey.safetensors
    [[ $(predict grey.safetensors photos | grep -c ',[0-3],0\.') == 12 ]]
}

@test "odd names stay text through make and in the CSV" {
    needs_libvips
    sample-data photos . --training 8 --classes 2
    # shellcheck disable=SC2016
    odd='$(shell touch pwned) `touch pwned` #%&, "q"'
    mv photos/pattern00 "photos/=1+1" && mv photos/pattern01 "photos/@x,<script>"
    sample-model "$(data_file photos)" "$odd/model.safetensors"
    mv "photos/=1+1/0.jpg" "$odd/-a.jpg"
    root=$BATS_TEST_DIRNAME/../..
    make -s -C "$root" -o tools predict MODEL="$PWD/$odd" INPUT="$PWD/$odd" >out.csv
    [[ $(tail -n 1 out.csv) == "\"$PWD/${odd//\"/\"\"}/-a.jpg\","* && ! -e $root/pwned ]]
    [[ $(predict --all "$odd" "$odd" | head -n 1 | tr -d '"') == *",'=1+1,'@x,<script>" ]]
}

@test "a bad picture is named and the rest are classified; a bad model or input is refused" {
    make_model
    echo text >photos/bad.jpg
    predict run photos >rows 2>messages
    [[ $(wc -l <rows) == 13 && $(<messages) == *"photos/bad.jpg: it is not in a known"* ]]
    refused "photos/bad.jpg: it is not in a known" predict run photos/bad.jpg -o out.csv
    refused "no picture" predict run run
    refused "cannot read absent" predict run absent
    refused "photos/model.safetensors: No such file" predict photos photos
    refused "not a safetensors file" predict photos/bad.jpg photos
    refused "is an ONNX file" predict run/model.onnx photos
    overwrite run/model.safetensors $(($(stat -c %s run/model.safetensors) - 40)) 'junk'
    refused "altered" predict run photos
    [[ ! -e out.csv ]]
}

@test "a temperature changes the probabilities as defined, and is under the checksum" {
    make_model
    sample-model "$(data_file photos)" sharp.safetensors --temperature 0.5
    paste -d, <(predict --all run photos) <(predict --all sharp.safetensors photos) >both.csv
    awk -F, 'NR > 1 && $2 == $8 && ($3^2 / ($4^2 + $5^2 + $6^2) - $9)^2 < 1e-10 { n++ } END { exit n != 12 }' both.csv
    LC_ALL=C sed -i 's/"temperature":"0.5"/"temperature":"0.6"/' sharp.safetensors
    refused "altered" predict sharp.safetensors photos
}

@test "a model of version 1 gives the answers that release 0.1.0 gave" {
    needs_libvips
    cp -r "$BATS_TEST_DIRNAME/model-version-1/." .
    paste -d, answers.csv <(predict --all model.safetensors pictures) >both.csv
    awk -F, 'NR > 1 && $1 == $7 && $2 == $8 && ($4 - $10)^2 + ($5 - $11)^2 < 1e-10 { n++ } END { exit n != 3 }' both.csv
}

@test "a model of version 1 that learnt from 12-bit pictures still takes them" {
    needs_libvips
    cp -r "$BATS_TEST_DIRNAME/model-version-1-deep/." .
    paste -d, answers.csv <(predict model.safetensors pictures) >both.csv
    awk -F, 'NR > 1 && $1 == $4 && $2 == $5 && ($3 - $6)^2 < 1e-10 { n++ } END { exit n != 2 }' both.csv
}
