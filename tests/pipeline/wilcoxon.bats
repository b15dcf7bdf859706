#!/usr/bin/env bats

setup() {
    WILCOXON=$CROW_BIN/wilcoxon
}

# Runs the tool on the text of $1, with its escapes expanded.
test_pairs() {
    printf '%b' "$1" | "$WILCOXON" "${@:2}" -
}

@test "a spreadsheet's export gives the result of the plain file" {
    plain=$(test_pairs '0.9,0.8\n0.5,0.7\n0.75,0.25\n')
    [[ $plain =~ \"w_plus\":.4, && $plain =~ \"p\":.0.75, ]]
    saved='\xEF\xBB\xBFTrial 2;;\r\n;;\r\nSeed;New;Old\r\na;0,9;0,8\r\nb;0,5;0,7\r\nc;75%;25%\r\n'
    [ "$(test_pairs "$saved")" = "$plain" ]
    [ "$(test_pairs "${saved}Total;2,15;1,75\r\n")" = "$plain" ]
    [ "$(test_pairs 'n,b,a\n1,.8,.9\n2,.7,.5\n3,.25,.75' --first A --second B)" = "$plain" ]
}

@test "what cannot be tested is refused with its cause" {
    while IFS='|' read -r file cause; do
        run test_pairs "$file"
        [ "$status" -eq 1 ]
        [[ $output == *"$cause"* ]]
    done <<'CASES'
a,b\n1,2\n3,5\n4\n|line 4: the columns differ in length
a,b\n1,1\n2,2\n|all differences are zero
a,b\n1x,2x\n3,4\n|line 2: '1x' is not a number
1,2,3\n4,5,7\n|3 columns of numbers
a,b\n|no column of numbers
CASES
}

@test "wilcoxon agrees with SciPy to 1e-9" {
    "${CROW_PYTHON:-false}" -c 'import scipy' || skip "no Python with SciPy"
    "$CROW_PYTHON" "$BATS_TEST_DIRNAME/wilcoxon_scipy.py" "$WILCOXON"
}
