#include "access/probe/Record.h"

#include "sql/Quoting.h"

namespace countersign::access {

Record parseRecord(std::string_view text)
{
    Record record(1);
    bool isQuoted = false;
    for (std::size_t place = 1; place + 1 < text.size(); ++place) {
        const char letter = text[place];
        if (letter == ',' && !isQuoted) {
            record.emplace_back();
            continue;
        }
        auto& value = record.back() ? *record.back() : record.back().emplace();
        if (letter == '\\' || (letter == '"' && isQuoted && text[place + 1] == '"')) {
            value += text[++place];
        } else if (letter == '"') {
            isQuoted = !isQuoted;
        } else {
            value += letter;
        }
    }
    return record;
}

std::string recordText(const Record& record)
{
    std::string text = "(";
    for (const auto& value : record) {
        text += &value == record.data() ? "" : ",";
        if (!value) {
            continue;
        }
        // Exactly as the server quotes, so that the two texts compare.
        const bool isQuoted = value->empty() || value->find_first_of("\"\\(), \t\n\r\v\f") != std::string::npos;
        text += isQuoted ? "\"" : "";
        for (const char letter : *value) {
            text.append(letter == '"' || letter == '\\' ? 2 : 1, letter);
        }
        text += isQuoted ? "\"" : "";
    }
    return text + ")";
}

Record project(const Record& record, const Places& places)
{
    Record projected;
    projected.reserve(places.size());
    for (const auto place : places) {
        projected.push_back(record.at(place));
    }
    return projected;
}

std::string literalOf(const postgres::Value& value)
{
    return value ? sql::quoteLiteral(*value) : "NULL";
}

} // namespace countersign::access
