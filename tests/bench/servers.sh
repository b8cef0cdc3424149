# shellcheck shell=bash disable=SC2154
# PostgreSQL, PgBouncer and the gate. Each is a route, with a URL and a process of the same name.

declare -A urls

postgres_folder() {
    if [[ -n ${COUNTERSIGN_POSTGRES_BIN-} ]]; then
        echo "$COUNTERSIGN_POSTGRES_BIN"
    else
        dirname "$(compgen -G '/usr/lib/postgresql/*/bin/initdb' | sort -V | tail -1 || command -v initdb)"
    fi
}

free_port() {
    local port=$((20000 + RANDOM % 10000))
    while grep --quiet --no-messages ":$(printf %04X $port) " /proc/net/tcp /proc/net/tcp6; do
        port=$((port + 1))
    done
    echo $port
}

# Enough for every route's clients at once, since PgBouncer keeps its idle ones.
connection_limit() {
    echo $((3 * $(xargs --max-args=1 <<<"$client_counts" | sort --numeric-sort | tail -1) + 150))
}

# url_of DATABASE [ROLE]
url_of() {
    echo "postgresql://${2:-migrator}:$password@127.0.0.1:$database_port/$1"
}

run_sql() {
    "$programs/psql" --no-psqlrc --quiet --no-align --tuples-only --set=ON_ERROR_STOP=1 "$@"
}

# timed_sql ARGUMENT...: prints the milliseconds that psql's one statement took on its open connection.
timed_sql() {
    run_sql --command='\timing on' "$@" | sed -n 's/^Time: \([0-9.]*\) ms.*/\1/p'
}

# serve ROUTE COMMAND...
serve() {
    spawn "$@"
    await "$1" "$programs/pg_isready" --quiet --dbname="${urls[$1]}"
}

start_postgres() {
    local folder=$kept/server
    programs=$(postgres_folder)
    database_port=$(free_port)
    mkdir --parents "$folder"
    chmod 700 "$folder"

    # Neither PostgreSQL nor PgBouncer runs as root.
    unprivileged=(env --chdir=/)
    if ((EUID == 0)); then
        unprivileged+=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
        chmod o+x "$work" "$kept"
        chown nobody "$folder"
    fi

    if [[ ! -d $folder/data ]]; then
        od --address-radix=n --read-bytes=16 --format=x8 /dev/urandom | tr -d ' ' >"$folder/password"
        "${unprivileged[@]}" "$programs/initdb" -D "$folder/data" --username=bench --pwfile="$folder/password" \
            --auth=scram-sha-256 --encoding=UTF8 --no-locale --no-sync >/dev/null
    fi
    password=$(<"$folder/password")
    urls[postgres]=$(url_of postgres bench)
    # With the minimal level, loading a new table writes no log.
    serve postgres "${unprivileged[@]}" "$programs/postgres" -D "$folder/data" -h 127.0.0.1 -p "$database_port" -k '' \
        -c shared_buffers=256MB -c fsync=off -c wal_level=minimal -c max_wal_senders=0 \
        -c max_connections="$(connection_limit)" -c max_locks_per_transaction=256
    if [[ -z $(run_sql "${urls[postgres]}" --command="select 1 from pg_roles where rolname = 'migrator'") ]]; then
        run_sql "${urls[postgres]}" --single-transaction --file=tests/corpus/roles.sql \
            --command="alter role migrator password '$password'"
    fi
}

# start_pgbouncer DATABASE
start_pgbouncer() {
    local port folder=$kept/server
    pgbouncer=$(PATH=$PATH:/usr/sbin command -v pgbouncer) ||
        { install_packages pgbouncer >&2 && pgbouncer=/usr/sbin/pgbouncer; }
    port=$(free_port)
    urls[pgbouncer]=postgresql://migrator:$password@127.0.0.1:$port/$1
    echo "\"migrator\" \"$password\"" >"$folder/users"
    cat >"$folder/pgbouncer.ini" <<END
[databases]
$1 = host=127.0.0.1 port=$database_port
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = $port
unix_socket_dir =
auth_type = scram-sha-256
auth_file = $folder/users
pool_mode = session
default_pool_size = $(connection_limit)
max_client_conn = $(connection_limit)
END
    serve pgbouncer "${unprivileged[@]}" "$pgbouncer" "$folder/pgbouncer.ini"
}

# configure_gate DATABASE [OPTION OF init...]: writes the files of a fresh gate.
configure_gate() {
    rm -rf "$work/gate"
    urls[direct]=$(url_of "$1")
    urls[gate]=$("$built/bin/countersign" init --config "$work/gate/gate.toml" --listen "127.0.0.1:$(free_port)" \
        --no-start "${@:2}" <<<"${urls[direct]}" | grep --only-matching 'postgresql://.*' | sed -n 1p)
    printf '\n[limits]\nconnections = %s\n' "$(connection_limit)" >>"$work/gate/gate.toml"
}

start_gate() {
    serve gate "$built/bin/countersign-gate" --config "$work/gate/gate.toml"
    await_rest
}

# start_ruled_gate DATABASE [OPTION OF init...]: a gate with the fixture's access rules.
start_ruled_gate() {
    configure_gate "$@"
    cp tests/corpus/access.toml "$work/gate/app.access.toml"
    start_gate
}

# start_routes DATABASE [OPTION OF init...]
start_routes() {
    start_pgbouncer "$1"
    configure_gate "$@"
    start_gate
}
