# Prints the targets for `make help`. It reads the makefiles, where a rule's line documents its
# target after "##", and the experiments, whose first line is a comment.

function entry(heading, name, text) {
    if (heading != shown)
        printf "\n%s:\n", shown = heading
    printf "  %-22s %s\n", name, text
}

BEGIN { print "Usage: make [-jN] TARGET SETTING=value..." }

/^[a-z][a-z0-9 -]*:.*## / {
    entry("Targets", substr($0, 1, index($0, ":") - 1), substr($0, index($0, "## ") + 3))
}

FILENAME ~ /\.ini$/ && FNR == 1 {
    count = split(FILENAME, parts, "[/.]")
    entry("The paper's experiments, which take a BUDGET", parts[count - 1], substr($0, 3))
}
