# usage: awk -v order='FOLDER...' -f structure.awk SOURCE...
#
# Holds the design's rules that no compiler checks, and fails with a line for each breach. It relies
# on clang-format, which starts each declaration, and nothing inside one, in the first column.

function breach(message) {
    printf "%s:%d: %s\n", FILENAME, FNR, message
    failed = 1
}

# The folder under tools/lib that `path`, given from there, lies in.
function folder_of(path) { return substr(path, 1, index(path, "/") - 1) }

BEGIN { for (count = split(order, folders); count; count--) place[folders[count]] = count }

FNR == 1 {
    folder = FILENAME ~ /^tools\/lib\// ? folder_of(substr(FILENAME, 11)) : ""
    may_hold_json = FILENAME !~ /^tools\// || FILENAME ~ /(json|sealed)[^\/]*$/
    declared = reported = ""
    if (folder && !(folder in place))
        breach(folder "/ has no place in FOLDER_ORDER, in stages/lint.mk")
}

(folder in place) && /^#include "/ {
    split($0, quoted, "\"")
    included = folder_of(quoted[2])
    if (included == "..")
        breach("name the header from tools/lib, as in \"base/error.h\"")
    else if ((included in place) && place[included] > place[folder])
        breach(folder "/ may not include " included "/, which comes after it")
    else if (folder == "render" && (included in place) && included !~ /^(base|render)$/)
        breach("render/ knows nothing of runs, so it includes only base/")
}

/^[A-Za-z[]/ {
    declared = match($0, /[a-z_0-9]+\(/) ? substr($0, RSTART, RLENGTH) : "line " FNR
}

/cJSON/ && !/^(#include| *\/?\*)/ && !may_hold_json && declared !~ /json/ && reported != declared {
    breach("cJSON belongs in a reader or writer: a function or file with json in its name")
    reported = declared
}

/assert_(float|double)_(not_)?equal/ { breach("cmocka's comparison accepts NaN; use assert_close") }

END { exit failed }
