#include "sql/Quoting.h"

#include "sql/Scanner.h"

#include <unordered_set>

namespace countersign::sql {

namespace {

/// The keywords that some supported server does not allow as a name everywhere.
constexpr std::string_view restrictedWords =
    " all analyse analyze and any array as asc asymmetric authorization between bigint binary bit boolean both case"
    " cast char character check coalesce collate collation column concurrently constraint create cross"
    " current_catalog current_date current_role current_schema current_time current_timestamp current_user dec"
    " decimal default deferrable desc distinct do else end except exists extract false fetch float for foreign"
    " freeze from full grant greatest group grouping having ilike in initially inner inout int integer intersect"
    " interval into is isnull join json json_array json_arrayagg json_exists json_object json_objectagg json_query"
    " json_scalar json_serialize json_table json_value lateral leading least left like limit localtime"
    " localtimestamp merge_action national natural nchar none normalize not notnull null nullif numeric offset on"
    " only or order out outer overlaps overlay placing position precision primary real references returning right"
    " row select session_user setof similar smallint some substring symmetric system_user table tablesample then"
    " time timestamp to trailing treat trim true union unique user using values varchar variadic verbose when where"
    " window with xmlattributes xmlconcat xmlelement xmlexists xmlforest xmlnamespaces xmlparse xmlpi xmlroot"
    " xmlserialize xmltable ";

bool needsQuotes(std::string_view name)
{
    static const std::unordered_set<std::string_view> restricted = [] {
        std::unordered_set<std::string_view> words;
        for (const Token& token : scan(restrictedWords)) {
            words.insert(token.text);
        }
        return words;
    }();
    return name.empty() || (name.front() >= '0' && name.front() <= '9') ||
           name.find_first_not_of("abcdefghijklmnopqrstuvwxyz_0123456789") != std::string_view::npos ||
           restricted.contains(name);
}

std::string enclose(std::string_view text, char quote, std::string_view doubled)
{
    std::string quoted(1, quote);
    for (const char c : text) {
        quoted.append(doubled.find(c) == std::string_view::npos ? 1 : 2, c);
    }
    return quoted + quote;
}

} // namespace

std::string quoteIdentifier(std::string_view name)
{
    return needsQuotes(name) ? enclose(name, '"', "\"") : std::string(name);
}

std::string quoteQualified(std::string_view schema, std::string_view name)
{
    return schema.empty() ? quoteIdentifier(name) : quoteIdentifier(schema) + '.' + quoteIdentifier(name);
}

std::string quoteLiteral(std::string_view value)
{
    return (value.find('\\') == std::string_view::npos ? "" : "E") + enclose(value, '\'', "'\\");
}

std::string textArray(const std::vector<std::string>& items)
{
    std::string array = "{";
    for (const auto& item : items) {
        array += array.size() == 1 ? "\"" : ",\"";
        for (const char character : item) {
            if (character == '"' || character == '\\') {
                array += '\\';
            }
            array += character;
        }
        array += '"';
    }
    return array + '}';
}

} // namespace countersign::sql
