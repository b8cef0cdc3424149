#include "CredentialSamples.h"

#include <QTest>

namespace countersign::test {
namespace {

QByteArray jwt(const QByteArray& claims)
{
    const auto form = QByteArray::Base64UrlEncoding | QByteArray::OmitTrailingEquals;
    return QByteArray(R"({"alg":"HS256"})").toBase64(form) + '.' + claims.toBase64(form) + ".CANARY";
}

void row(const char* name, const char* file, QByteArray text, const char* expected)
{
    QTest::newRow(name) << QString(file) << text.replace("OWNREF", ownRef).replace("OTHERREF", "zyxwvutsrq9876543210")
                        << QString(expected);
}

void urlRows()
{
    const auto url = [](const char* name, const QByteArray& text, const char* expected) {
        row(name, ".env", "DATABASE_URL=" + text + "\n", expected);
    };
    url("plain", "postgres://bob:CANARY@db.example.com/shop", "far:1");
    url("case and port", "postgresql://bob:CANARY@DB.Example.com.:5432/shop?sslmode=require", "far:1");
    url("standby", "postgres://bob:CANARY@other.example.com:1,standby.example.com:5433/shop", "far:1");
    url("prisma", "\"postgresql://bob:CANARY@db.example.com/shop?schema=public&pgbouncer=true\"", "far:1");
    url("sqlalchemy", "postgresql+asyncpg://bob:CANARY@db.example.com/shop", "far:1");
    url("jdbc", "jdbc:postgresql://db.example.com:5432/shop?user=bob&password=CANARY", "far:1");
    url("raw password", "'postgres://bob:CAN@R/Y#?CANARY@db.example.com/shop'", "far:1");
    url("loopback by name", "postgres://bob:CANARY@localhost/app", "near:1");
    url("loopback in v6", "postgres://bob:CANARY@[::1]:5432/app", "near:1");
    url("socket", "postgres://bob:CANARY@/app?host=/var/run/postgresql", "near:1");
    url("encoded socket", "postgres://bob:CANARY@%2Fvar%2Frun%2Fpostgresql/app", "near:1");
    url("the gate's role elsewhere on the server", "postgres://migrator:CANARY@db.example.com/blog", "far:1");
    url("the superuser elsewhere on the server", "postgres://postgres:CANARY@db.example.com/postgres", "far:1");
    url("direct host", "postgres://postgres:CANARY@db.OWNREF.supabase.co/postgres", "hosted:1");
    url("other pooler", "postgres://postgres.OWNREF:CANARY@aws-1-us.pooler.supabase.com:6543/postgres", "hosted:1");
    url("other project", "postgres://postgres.OTHERREF:CANARY@aws-0-eu-west-1.pooler.supabase.com/postgres", "");
    url("the gate", "postgres://assistant:CANARY@127.0.0.1:6544/app", "");
    url("other database", "postgres://bob:CANARY@db.example.com/blog", "");
    url("other port", "postgres://migrator:CANARY@db.example.com:5433/shop", "");
    url("other host", "postgres://migrator:CANARY@db.example.com.test/shop", "");
    url("other product", "mysql://migrator:CANARY@db.example.com/shop", "");
    url("no password", "postgres://migrator@db.example.com/shop", "");
    url("template", "postgres://postgres:[YOUR-PASSWORD]@db.OWNREF.supabase.co/postgres", "");
    url("unset reference", "postgres://bob:${SECRET}@db.example.com/shop", "");
}

void settingRows()
{
    row("libpq", ".env", "PGHOST=db.example.com\nexport PGPASSWORD='CANARY x' # note\nPGDATABASE=shop", "far:2");
    row("libpq beside the application's port", ".env", "PORT=3000\nPGHOST=db.example.com\nPGPASSWORD=CANARY", "far:3");
    row("libpq beside the shell's own", ".env", "USER=bob\nHOSTNAME=b.test\nPGPASSWORD=CANARY",
        "near:3 ?far:3 ?hosted:3");
    row("libpq elsewhere", ".env", "PGHOST=other.example.com\nPGPASSWORD=CANARY", "");
    row("libpq for the gate", ".env", "PGUSER=assistant\nPGPASSWORD=CANARY", "");
    row("libpq with no host", ".env", "PGUSER=migrator\nPGDATABASE=shop\nPGPASSWORD=CANARY", "?far:3");
    row("libpq beside a URL", ".env", "URL=postgres://bob@db.example.com/shop\nPGPASSWORD=CANARY", "far:2");
    row("empty", ".env", "PGHOST=db.example.com\nPGPASSWORD= # fill in", "");
    row("family", ".env", "DB_HOST = db.example.com\nDB_NAME = shop\nDB_PASSWORD = CANARY", "far:3");
    row("family with a last word", ".env", "DB_HOST_PROD=db.example.com\nDB_PASSWORD_PROD=CANARY", "far:2");
    row("short for password", ".env", "DB_HOST=db.example.com\nDB_PWD=CANARY", "far:2");
    row("paths", ".env", "HOST=db.example.com\nPWD=/srv/shop\nPOSTGRES_PASSWORD_FILE=/run/secrets/db", "");
    row("port in the host", ".env", "DB_HOST=standby.example.com:5433\nDB_PASSWORD=CANARY", "far:2");
    row("family with no host", ".env", "DB_USER=migrator\nDB_NAME=shop\nDB_PASSWORD=CANARY", "?far:3");
    row("container", ".env", "POSTGRES_PASSWORD=CANARY", "near:1 ?far:1 ?hosted:1");
    row("any password", ".env", "ADMIN_PASSWORD=CANARY", "");
    row("other family", ".env", "CACHE_HOST=localhost\nCACHE_PASSWORD=CANARY", "");
    row("spring", ".env", "DS_URL=jdbc:postgresql://db.example.com/shop\nDS_PASSWORD=CANARY", "far:2");
    row("conninfo", ".envrc", "export A=\"host=db.example.com dbname=shop password='CANARY'\"", "far:1");
    row("two conninfos", ".env", "A='host=db.example.com dbname=shop'\nB='host=b.test password=CANARY'", "");
    row("npgsql", ".env", "A=Host=db.example.com;Database=shop;Username=bob;Password=CANARY", "far:1");
    row("references", ".env", "H=db.example.com\nS=CANARY\nU=postgres://bob:$S@${H}:${P:-5432}/shop", "far:3");
    row("comment", ".env", "A=1\r\n# U=postgres://bob:CANARY@db.example.com/shop\r\n", "far:2");
    row("host in a comment", ".env", "#PGHOST=db.example.com\nPGHOST=b.test\nPGPASSWORD=CANARY", "");
    row("byte order mark", ".env", "\xEF\xBB\xBFPGPASSWORD=CANARY\r\nPGHOST=db.example.com\r\n", "far:1");
    const QString wide = QChar(QChar::ByteOrderMark) + QString("U=postgres://bob:CANARY@db.example.com/shop\r\n");
    row("UTF-16", ".env", QByteArray(reinterpret_cast<const char*>(wide.utf16()), wide.size() * 2), "far:1");
    row("below", "apps/web/.env.production", "U=postgres://bob:CANARY@db.example.com/shop", "far:1");
    row("above", "../.env.local", "U=postgres://bob:CANARY@db.example.com/shop", "far:1");
    row("dependency", "node_modules/a/.env", "U=postgres://bob:CANARY@db.example.com/shop", "");
    row("history", "~/.bash_history",
        "PGPASSWORD=CANARY psql -h b.test\nPGPASSWORD=CANARY psql -h db.example.com -Ubob -d shop\n"
        "psql -h db.example.com\npsql 'postgres://bob:CANARY@db.example.com/shop' -c 'select 1'\n",
        "far:2:4");
    row("exported for several commands", "~/.bash_history",
        "export PGPASSWORD=CANARY\npsql -h db.example.com\npsql -h b.test -p 6000", "far:1");
    row("set in SQL", "~/.psql_history",
        "ALTER ROLE keeper WITH LOGIN PASSWORD 'CANARY';\nalter\\040user\\040migrator\\040password\\040'CANARY';\n"
        "ALTER ROLE keeper PASSWORD NULL; SELECT 'a'",
        "near:1:2 ?far:2");
    row("fish", "~/.config/fish/config.fish", "set -gx PGHOST db.example.com\nset -gx PGPASSWORD CANARY", "far:2");
    row("left behind", "~/.config/countersign/app.url", "postgres://bob:CANARY@db.example.com/shop", "far:1");
    row("services", "~/.pg_service.conf",
        "[a]\nhost=b.test\npassword=CANARY\n[b]\nhost=db.example.com\n[c]\nhost=db.example.com\npassword=CANARY",
        "far:8");
}

void passwordFileRows()
{
    row("pgpass", "~/.pgpass", "b.test:5432:shop:bob:CANARY\ndb.example.com:5432:shop:bob:CANARY", "far:2");
    row("pgpass wildcards", "~/.pgpass", "*:*:*:migrator:CANARY", "far:1 ?near:1 ?hosted:1");
    row("pgpass escapes", "~/.pgpass", "\\:\\:1:*:app:b\\:ob:CAN\\:CANARY", "near:1");
    row("pgpass for the gate", "~/.pgpass", "localhost:*:app:assistant:CANARY", "");
    row("pgpass for a pooler", "~/.pgpass", "*:6543:postgres:postgres.OWNREF:CANARY", "hosted:1");
    row("pgpass for another database", "~/.pgpass", "db.example.com:*:blog:bob:CANARY", "");
}

void mcpAndSupabaseRows()
{
    row("arguments", ".mcp.json", R"({"a":{"args":["-y","postgres:\/\/bob:CANARY\u0040db.example.com\/shop"]}})",
        "far:1");
    row("JSONC", ".vscode/mcp.json",
        "// servers\n{\"a\": {\"env\": {\n\"PGHOST\": \"db.example.com\",\n\"PGPASSWORD\": \"CANARY\",\n}}}", "far:4");
    row("two servers", "~/.claude.json",
        R"({"a":{"PGHOST":"db.example.com"},"b":{"PGHOST":"b.test","PGPASSWORD":"CANARY"}})", "");
    row("flags", "~/.cursor/mcp.json", "{\"args\": [\n\"--host\",\n\"db.example.com\",\n\"--password\",\n\"CANARY\"]}",
        "far:5");
    row("TOML", "~/.codex/config.toml", "[mcp_servers.a.env]\nPGHOST = \"db.example.com\"\nPGPASSWORD = \"CANARY\"",
        "far:3");
    for (const char* file : {"~/.copilot/mcp-config.json", ".github/mcp.json", "~/.vscode-server/data/User/mcp.json",
                             "~/.cline/data/settings/cline_mcp_settings.json"}) {
        row(file, file, R"({"args": ["postgres://bob:CANARY@db.example.com/shop"]})", "far:1");
    }
    const auto hosted = [](const char* name, const QByteArray& query, const char* expected) {
        row(name, ".cursor/mcp.json", R"({"url": "https://mcp.supabase.com/mcp)" + query + "\"}", expected);
    };
    hosted("hosted server", "?project_ref=OWNREF&read_only=true", "hosted:1");
    hosted("hosted server for all projects", "", "hosted:1");
    hosted("hosted server for another", "?project_ref=OTHERREF", "");
    hosted("hosted server for documentation", "?project_ref=OWNREF&features=docs%2Cdevelopment", "");
    row("bearer", ".mcp.json", R"({"Authorization": "Bearer sbp_CANARY0123456789abcdef"})", "hosted:1");
    row("token file", "~/.supabase/access-token", "sbp_CANARY0123456789abcdef", "hosted:1");
    row("token template", ".env.example", "SUPABASE_ACCESS_TOKEN=sbp_xxxxxxxxxxxxxxxxxxxxxxxx", "");
    row("service role", ".env", "K=" + jwt(QByteArray(R"({"role":"service_role","ref":")") + ownRef + "\"}"),
        "hosted:1");
    row("anonymous role", ".env", "K=" + jwt(QByteArray(R"({"role":"anon","ref":")") + ownRef + "\"}"), "");
    row("another's service role", ".env", "K=" + jwt(R"({"role":"service_role","ref":"other"})"), "");
    row("local service role", ".env", "K=" + jwt(R"({"role":"service_role","iss":"supabase-demo"})"), "");
    row("secret key", ".env", "K=sb_secret_CANARY0123456789ab", "hosted:1");
    row("another's secret key", ".env", "U=https://OTHERREF.supabase.co\nK=sb_secret_CANARY0123456789ab", "");
    row("publishable key", ".env", "K=sb_publishable_CANARY0123456789ab", "");
    row("database password", ".env", "U=https://OWNREF.supabase.co\nSUPABASE_DB_PASSWORD=CANARY", "hosted:2");
}

} // namespace

void addCredentialSamples()
{
    QTest::addColumn<QString>("file");
    QTest::addColumn<QByteArray>("text");
    QTest::addColumn<QString>("expected");
    urlRows();
    settingRows();
    passwordFileRows();
    mcpAndSupabaseRows();
}

} // namespace countersign::test
