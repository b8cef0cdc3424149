#include "schema/Digest.h"

#include "signing/Digest.h"
#include "sql/Rewriter.h"
#include "sql/Scanner.h"

#include <algorithm>
#include <chrono>

namespace countersign::schema {

namespace {

/// In the pattern, 0 stands for any digit.
bool startsLike(std::string_view text, std::string_view pattern)
{
    return text.size() >= pattern.size() &&
           std::ranges::equal(pattern, text.substr(0, pattern.size()), [](char wanted, char found) {
               return wanted == '0' ? found >= '0' && found <= '9' : found == wanted;
           });
}

bool mayComeFromClock(const sql::Token& token)
{
    using namespace std::chrono;
    if (!startsLike(token.text, "'0000-00-00")) {
        return startsLike(token.text, "'00:00:00");
    }
    // 'tomorrow', in a time zone that is already a day ahead.
    constexpr days reach{2};
    const auto number = [&](std::size_t offset, std::size_t length) {
        return std::stoi(std::string(token.text.substr(offset, length)));
    };
    const sys_days date = year(number(1, 4)) / number(6, 2) / number(9, 2);
    return abs(date - floor<days>(system_clock::now())) <= reach;
}

/// How many tokens, from this one on, cast a varchar or an array to text. A dump and restore moves that cast from
/// the array of `IN (...)` to its elements.
std::size_t lengthOfMovableCast(const std::vector<sql::Token>& tokens, std::size_t index)
{
    const auto has = [&](std::size_t ahead, std::string_view spelling) {
        return index + ahead < tokens.size() && tokens[index + ahead].is(spelling);
    };
    if (index == 0 || !has(0, "::") || !has(1, "text")) {
        return 0;
    }
    if (tokens[index - 1].is("]") && has(2, "[") && has(3, "]")) {
        return 4;
    }
    return tokens[index - 1].is("varying") ? 2 : 0;
}

} // namespace

std::string digestOfDefinition(std::string_view definition, Moments moments)
{
    const auto tokens = sql::scan(definition);
    sql::Rewriter essence(definition);
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        const bool isIgnored = moments == Moments::Ignored && mayComeFromClock(tokens[index]);
        if (const auto length = isIgnored ? 1 : lengthOfMovableCast(tokens, index); length > 0) {
            essence.replace(tokens[index].offset, tokens[index + length - 1].end(), "");
            index += length - 1;
        }
    }
    return signing::sha256Hex(essence.finish());
}

} // namespace countersign::schema
