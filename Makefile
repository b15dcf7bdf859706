# The front door. `make help` lists the targets and settings; stages/ holds the rules.
MAKEFLAGS += --no-builtin-rules --no-builtin-variables --no-print-directory
.DELETE_ON_ERROR:

include stages/build.mk
