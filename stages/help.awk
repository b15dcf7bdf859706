# Prints `make help` from the sources, so that it needs nothing built. It reads the makefiles, where
# a rule's line documents its target after "##"; the experiments, whose first line is a comment;
# and the table of settings, where a row's second line is its help.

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

/^    [{]"[A-Z_]+", TYPE_/ {
    count = split($0, row, "\"")
    getline
    split($0, help, "\"")
    entry("Settings", row[2], help[2] (count > 3 ? " (default: " row[4] ")" : ""))
}
