# shellcheck shell=bash
# Sourced after packaging/build.sh.

# Installs clang-format or clang-tidy, and sets clang_tool to its command. Versions differ in what they want, so this
# takes 16, which the code is kept clean for, or the nearest that Debian offers.
install_clang_tool() {
    local version
    for version in 16 17 18 19; do
        clang_tool=$1-$version
        if command -v "$clang_tool" >/dev/null; then
            return
        fi
        update_package_lists
        if apt-get --simulate install "$clang_tool" >/dev/null 2>&1; then
            install_packages "$clang_tool"
            return
        fi
    done
    fail "found no $1 of version 16 to 19"
}
