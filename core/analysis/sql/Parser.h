#pragma once

#include "sql/Node.h"

#include <memory>
#include <optional>
#include <string>
#include <variant>

namespace countersign::sql {

/// The most levels that a tree may have. An arm of a UNION takes one, and a term of `1 + 1 + …` two.
inline constexpr std::size_t maximumDepth = 6000;

/// One statement of a Script, and valid while that lives.
class Statement {
public:
    Statement(std::string_view text, std::size_t offset, Node tree)
        : m_text(text)
        , m_offset(offset)
        , m_tree(tree)
    {
    }

    /// Without the semicolon and the white space around it. Comments before it are included.
    [[nodiscard]] std::string_view text() const { return m_text; }
    /// Where text() starts, in bytes into the script. The `location` fields of the tree also count from the script.
    [[nodiscard]] std::size_t offset() const { return m_offset; }
    [[nodiscard]] Node tree() const { return m_tree; }

private:
    std::string_view m_text;
    std::size_t m_offset;
    Node m_tree;
};

struct SyntaxError {
    std::string message;
    /// In characters from 1, as in PostgreSQL's errors; 0 when there is none.
    std::size_t position = 0;
};

/// The text nests more deeply than maximumDepth. The server might still accept it.
struct TooDeep {};

class Script;
using ParseResult = std::variant<Script, SyntaxError, TooDeep>;

/// A text and its tree. Copies share both, so statements and nodes stay valid while any copy lives. Immutable.
class Script {
public:
    [[nodiscard]] const std::string& text() const;
    /// Empty statements are left out.
    [[nodiscard]] const std::vector<Statement>& statements() const;

private:
    friend ParseResult parse(std::string text);
    struct Data;

    explicit Script(std::shared_ptr<const Data> data);

    std::shared_ptr<const Data> m_data;
};

/// Reads UTF-8 text as a server with standard_conforming_strings does. Safe for any input on an 8 MB stack.
/// libpg_query leaks a pthread key for each thread that calls it, so call this only from long-lived threads.
ParseResult parse(std::string text);

/// Nothing unless the text is exactly one statement that the parser can read.
std::optional<Script> parseOne(std::string text);

/// The major version of PostgreSQL whose grammar parse() knows.
int grammarVersion();

} // namespace countersign::sql
