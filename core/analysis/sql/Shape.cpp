#include "sql/Shape.h"

#include "sql/Scanner.h"

namespace countersign::sql {

namespace {

constexpr std::size_t mostBytesShaped = 16UL << 10U;
constexpr std::size_t longestShape = 2048;

void appendConstant(std::string& shape, bool isSpaced)
{
    if (shape.ends_with("?, …,")) {
        shape.pop_back();
    } else if (shape.ends_with("?,")) {
        shape += " …";
    } else {
        shape += isSpaced ? " ?" : "?";
    }
}

} // namespace

std::string shapeOf(std::string_view text)
{
    std::string shape;
    Scanner scanner(text.substr(0, mostBytesShaped));
    std::size_t previousEnd = 0;
    bool isSetting = false;
    // SET takes its values without quotes too.
    bool isInValue = false;
    while (const auto token = scanner.next()) {
        if (token->kind == Token::Kind::Comment || token->is(";")) {
            continue;
        }
        if (shape.size() + token->text.size() > longestShape && token->kind != Token::Kind::String) {
            return shape + " …";
        }
        const bool isSpaced = !shape.empty() && token->offset > previousEnd;
        isSetting = shape.empty() ? token->is("set") : isSetting;
        if (token->kind == Token::Kind::String || token->kind == Token::Kind::Number ||
            (isInValue && !token->is(","))) {
            appendConstant(shape, isSpaced);
        } else {
            shape.append(isSpaced ? " " : "").append(token->text);
        }
        isInValue = isInValue || (isSetting && (token->is("=") || token->is("to")));
        previousEnd = token->end();
    }
    return text.size() > mostBytesShaped ? shape + " …" : shape;
}

} // namespace countersign::sql
