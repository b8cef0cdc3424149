#include "twin/Dump.h"

#include "os/Stoppable.h"
#include "postgres/Url.h"
#include "sql/Quoting.h"

namespace countersign::twin {
namespace {

constexpr auto longestDump = std::chrono::minutes(10);

Missing parseLabel(std::string_view comment)
{
    const auto field = [&](std::string_view from, std::string_view to) {
        const auto start = comment.find(from);
        const auto rest = start == std::string_view::npos ? "" : comment.substr(start + from.size());
        return std::string(rest.substr(0, rest.find(to)));
    };
    const auto schema = field("; Schema: ", "; Owner: ");
    return {.kind = field("; Type: ", "; Schema: "),
            .schema = schema == "-" ? "" : schema,
            .name = field("Name: ", "; Type: ")};
}

/// Follows what a semicolon can be inside of: a rule's brackets, and a BEGIN ATOMIC body with its CASEs.
class Enclosure {
public:
    void pass(const sql::Token& token, const std::vector<sql::Token>& earlier)
    {
        const bool opensBody = token.is("atomic") && !earlier.empty() && earlier.back().is("begin") && m_brackets == 0;
        if (token.is("(")) {
            ++m_brackets;
        } else if (token.is(")")) {
            --m_brackets;
        } else if (opensBody || (m_blocks > 0 && token.is("case"))) {
            ++m_blocks;
        } else if (m_blocks > 0 && token.is("end")) {
            --m_blocks;
        }
    }

    [[nodiscard]] bool isOpen() const { return m_brackets > 0 || m_blocks > 0; }

private:
    int m_brackets = 0;
    int m_blocks = 0;
};

} // namespace

std::string dumpSchema(const Options& options, const std::filesystem::path& programs,
                       const std::vector<Missing>& leftOut, const std::stop_token& stop)
{
    os::Command command{.program = programs / "pg_dump",
                        .arguments = {"--schema-only", "--no-password", "--no-subscriptions", "--no-tablespaces",
                                      "--no-security-labels", "--encoding=UTF8", "--lock-wait-timeout=5s"},
                        .hasOwnSession = true};
    auto connection = postgres::parseUrl(options.targetUrl);
    // Anyone can read a command line. The passphrase of a client key has no other way in, so it is dropped.
    if (const auto password = connection.extract("password")) {
        command.environment["PGPASSWORD"] = password.mapped();
    }
    connection.erase("sslpassword");
    connection.erase("client_encoding");
    connection.try_emplace("connect_timeout", "10");
    connection["application_name"] = options.applicationName;
    command.arguments.push_back("--dbname=" + postgres::toUrl(connection));
    for (const Missing& table : leftOut) {
        if (table.kind == "TABLE") {
            command.arguments.push_back("--exclude-table=" + sql::quoteQualified(table.schema, table.name));
        }
    }

    auto result = os::runUntilStopped(command, longestDump, stop);
    if (result.status != 0) {
        const auto cause = result.isTimedOut ? "it took too long" : result.errors.substr(0, result.errors.find('\n'));
        throw std::runtime_error("the target's schema could not be copied: " + cause);
    }
    return std::move(result.output);
}

std::vector<DumpStatement> splitDump(std::string_view script)
{
    std::vector<DumpStatement> statements;
    std::vector<sql::Token> tokens;
    Missing label;
    Enclosure enclosure;
    std::size_t commandEnd = 0;
    sql::Scanner scanner(script);
    while (const auto token = scanner.next()) {
        if (token->offset < commandEnd) {
            continue;
        }
        if (token->kind == sql::Token::Kind::Comment) {
            if (tokens.empty() && token->text.starts_with("-- Name: ")) {
                label = parseLabel(token->text);
            }
        } else if (tokens.empty() && token->text == "\\") {
            commandEnd = script.find('\n', token->offset);
        } else if (!token->is(";") || enclosure.isOpen()) {
            enclosure.pass(*token, tokens);
            tokens.push_back(*token);
        } else if (!tokens.empty()) {
            const auto start = tokens.front().offset;
            statements.push_back({script.substr(start, token->offset - start), std::exchange(tokens, {}), label});
        }
    }
    return statements;
}

} // namespace countersign::twin
