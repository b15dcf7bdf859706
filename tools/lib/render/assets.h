#pragma once

/* Defines `name` as the text of the file at `path`, from the repository's root. */
#define ASSET(name, path)      \
    extern const char(name)[]; \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n.byte 0\n.popsection")
