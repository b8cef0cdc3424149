# Makes countersign-gate.toml(5) of docs/configuration.md. A table's row becomes an entry under its first cell.

function literal(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    return "\\&" text
}

function prose(text,    link) {
    while (match(text, /\[[^]]*\]\([^)]*\)/)) {
        link = substr(text, RSTART + 1, RLENGTH - 1)
        text = substr(text, 1, RSTART - 1) substr(link, 1, index(link, "]") - 1) substr(text, RSTART + RLENGTH)
    }
    text = literal(text)
    while (sub(/`/, "\\fB", text)) {
        sub(/`/, "\\fR", text)
    }
    return text
}

BEGIN {
    FS = " *\\| *"
    print ".TH COUNTERSIGN\\-GATE.TOML 5 \"\" \"Countersign\" \"Countersign Manual\""
    print ".SH NAME\ncountersign\\-gate.toml \\- the configuration of a Countersign gate"
}

/^```/ { isExample = !isExample; print isExample ? ".PP\n.EX" : ".EE"; next }
isExample { print literal($0); next }

/^$/ { isInBlock = 0; next }
/^# / { print ".SH DESCRIPTION"; next }
/^#/ { sub(/^#+ /, ""); gsub(/`/, ""); print ".SS " literal($0); next }

/^\|-/ { next }
/^\|/ && !isInBlock { isInBlock = 1; split($0, headings); next }
/^\|/ {
    print ".TP\n" prose($2) "\n" prose($(NF - 1)) "."
    for (cell = 3; cell < NF - 1; cell++) {
        print prose(($cell == "Required" ? "" : headings[cell] ": ") $cell) "."
    }
    next
}

sub(/^- /, "") { isInBlock = 1; print ".IP \\(bu 2" }
!isInBlock { isInBlock = 1; print ".PP" }
{ sub(/^ +/, ""); print prose($0) }

END { print ".SH SEE ALSO\n.BR countersign\\-gate (1)" }
