#include "sql/Parser.h"

#include "sql/Nesting.h"
#include "sql/NodeAccess.h"

#include <pg_query.h>

namespace countersign::sql {

struct Script::Data {
    std::string text;
    simdjson::dom::document document;
    std::vector<Statement> statements;
};

namespace {

class LibraryResult {
public:
    explicit LibraryResult(const std::string& text)
        : m_result(pg_query_parse(text.c_str()))
    {
    }
    LibraryResult(const LibraryResult&) = delete;
    LibraryResult& operator=(const LibraryResult&) = delete;
    ~LibraryResult() { pg_query_free_parse_result(m_result); }

    [[nodiscard]] const PgQueryError* error() const { return m_result.error; }
    [[nodiscard]] std::string_view json() const { return m_result.parse_tree; }

private:
    PgQueryParseResult m_result;
};

simdjson::error_code loadTree(std::string_view json, simdjson::dom::document& document)
{
    // A parser keeps its buffers, so only small trees go through the one that each thread retains.
    constexpr std::size_t retainedCapacity = std::size_t{256} * 1024;
    thread_local simdjson::dom::parser retained;
    simdjson::dom::parser large;
    simdjson::dom::parser& parser = json.size() <= retainedCapacity ? retained : large;
    if (parser.max_depth() != maximumDepth) {
        if (const auto error = parser.allocate(std::max(json.size(), retainedCapacity), maximumDepth)) {
            return error;
        }
    }
    return parser.parse_into_document(document, json.data(), json.size()).error();
}

Statement statementOf(std::string_view script, Node raw)
{
    constexpr std::string_view space = " \t\n\r\f\v";
    const auto location = static_cast<std::size_t>(raw["stmt_location"].integer());
    const auto length = static_cast<std::size_t>(raw["stmt_len"].integer());
    std::string_view text = script.substr(location, length == 0 ? std::string_view::npos : length);
    const std::size_t indent = std::min(text.find_first_not_of(space), text.size());
    text.remove_prefix(indent);
    return {text.substr(0, text.find_last_not_of(space) + 1), location + indent, raw["stmt"]};
}

} // namespace

Script::Script(std::shared_ptr<const Data> data)
    : m_data(std::move(data))
{
}

const std::string& Script::text() const
{
    return m_data->text;
}

const std::vector<Statement>& Script::statements() const
{
    return m_data->statements;
}

ParseResult parse(std::string text)
{
    if (text.find('\0') != std::string::npos || !simdjson::validate_utf8(text.data(), text.size())) {
        return SyntaxError{"invalid byte sequence for encoding \"UTF8\""};
    }
    if (!isShallowEnoughToParse(text)) {
        return TooDeep{};
    }
    const LibraryResult result(text);
    if (const PgQueryError* error = result.error()) {
        // This is how the grammar reports that its own stack is full.
        if (std::string_view(error->message).starts_with("memory exhausted")) {
            return TooDeep{};
        }
        return SyntaxError{error->message, static_cast<std::size_t>(std::max(error->cursorpos, 0))};
    }

    auto data = std::make_shared<Script::Data>();
    data->text = std::move(text);
    const simdjson::error_code error = loadTree(result.json(), data->document);
    if (error == simdjson::DEPTH_ERROR) {
        return TooDeep{};
    }
    if (error != simdjson::SUCCESS) {
        return SyntaxError{std::string("the parse tree cannot be read: ") + simdjson::error_message(error)};
    }
    for (const Node raw : NodeAccess::wrap(data->document.root())["stmts"]) {
        data->statements.push_back(statementOf(data->text, raw));
    }
    return Script(std::move(data));
}

std::optional<Script> parseOne(std::string text)
{
    auto result = parse(std::move(text));
    auto* script = std::get_if<Script>(&result);
    return script != nullptr && script->statements().size() == 1 ? std::optional(std::move(*script)) : std::nullopt;
}

int grammarVersion()
{
    return PG_VERSION_NUM / 10000;
}

} // namespace countersign::sql
