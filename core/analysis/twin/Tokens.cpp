#include "twin/Tokens.h"

namespace countersign::twin {

bool startsWith(Tokens tokens, std::string_view phrase)
{
    for (const auto& token : tokens) {
        const auto space = phrase.find(' ');
        if (!token.is(phrase.substr(0, space))) {
            return false;
        }
        if (space == std::string_view::npos) {
            return true;
        }
        phrase.remove_prefix(space + 1);
    }
    return false;
}

bool startsWithAny(Tokens tokens, std::initializer_list<std::string_view> phrases)
{
    return std::ranges::any_of(phrases, [&](std::string_view phrase) { return startsWith(tokens, phrase); });
}

Tokens after(Tokens tokens, std::string_view phrase)
{
    for (; !tokens.empty(); tokens = tokens.subspan(1)) {
        if (startsWith(tokens, phrase)) {
            return tokens.subspan(static_cast<std::size_t>(std::ranges::count(phrase, ' ')) + 1);
        }
    }
    return {};
}

std::set<std::string> namesIn(std::string_view sql)
{
    // A DO block, the statement that it executes, and a name quoted in that.
    constexpr int deepestString = 3;
    std::set<std::string> names;
    std::vector<std::string> texts{std::string(sql)};
    for (int depth = 0; depth <= deepestString; ++depth) {
        for (const auto& text : std::exchange(texts, {})) {
            for (const auto& token : sql::scan(text)) {
                if (token.isName()) {
                    names.insert(token.value());
                } else if (token.kind == sql::Token::Kind::String) {
                    texts.push_back(token.value());
                }
            }
        }
    }
    return names;
}

std::set<std::string> qualifiedNamesIn(Tokens tokens)
{
    std::set<std::string> names;
    for (std::size_t index = 2; index < tokens.size(); ++index) {
        if (tokens[index - 1].is(".") && tokens[index - 2].isName() && tokens[index].isName()) {
            names.insert(tokens[index - 2].value() + '.' + tokens[index].value());
        }
    }
    return names;
}

} // namespace countersign::twin
