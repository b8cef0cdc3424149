# shellcheck shell=bash
# Sourced by the scripts that install what is missing and build. It leaves the shell in the root of the source tree.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

fail() {
    echo "${0##*/}: $*" >&2
    exit 1
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        fail "this needs root or sudo: $*"
    fi
}

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

apt_get() {
    as_root env DEBIAN_FRONTEND=noninteractive apt-get --quiet --yes -o DPkg::Lock::Timeout=300 "$@" </dev/null
}

update_package_lists() {
    if [[ -z ${lists_are_fresh-} ]]; then
        # One unreachable source need not matter, and the installation says so if it does.
        apt_get update || true
        lists_are_fresh=yes
    fi
}

install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian. Going on as if its counterparts of these were installed: $*" >&2
        return
    fi
    local package missing=()
    for package; do
        is_installed "$package" || missing+=("$package")
    done
    if ((${#missing[@]} > 0)); then
        echo "Installing ${missing[*]}"
        update_package_lists
        apt_get install --no-install-recommends "${missing[@]}"
    fi
}

# The demo and the tests start servers of their own, so Debian is told not to create and start its usual cluster.
install_postgresql() {
    if [[ -n ${COUNTERSIGN_POSTGRES_BIN-} ]] || compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null ||
        command -v initdb >/dev/null; then
        return
    fi
    install_packages postgresql-common
    (
        setting=/etc/postgresql-common/createcluster.d/countersign.conf
        trap 'as_root rm -f "$setting"' EXIT
        echo 'create_main_cluster = false' | as_root install -D --mode=644 /dev/stdin "$setting"
        install_packages postgresql
    )
}

install_build_packages() {
    install_packages g++ cmake ninja-build ccache pkgconf \
        qt6-base-dev qt6-qpa-plugins qtkeychain-qt6-dev libsecret-1-0 fonts-dejavu-core \
        libsodium-dev libssl-dev libpq-dev libpqxx-dev libpg-query-dev libsqlite3-dev libsimdjson-dev libasio-dev \
        nlohmann-json3-dev libtomlplusplus-dev libcli11-dev libfmt-dev libspdlog-dev libcurl4-openssl-dev
    install_postgresql
}

# configure FOLDER [CMake option...]
configure() {
    local generator=(-G Ninja)
    [[ ! -f $1/CMakeCache.txt ]] || generator=()
    cmake -S . -B "$1" "${generator[@]}" --log-level=WARNING "${@:2}"
}

# build FOLDER TARGET...
build() {
    cmake --build "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "${@:2}"
}
