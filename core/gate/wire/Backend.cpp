#include "wire/Backend.h"

#include <algorithm>
#include <charconv>

namespace countersign::wire {
namespace {

/// A column's table, number, type, size and modifier, which stand between its name and its format.
constexpr std::size_t columnDetailsLength = 16;

} // namespace

Diagnostic::Diagnostic(char type, std::string_view severity, std::string_view sqlState, std::string message,
                       std::string hint)
    : m_type(type)
{
    set(Field::LocalSeverity, std::string(severity));
    set(Field::Severity, std::string(severity));
    set(Field::SqlState, std::string(sqlState));
    set(Field::Message, std::move(message));
    if (!hint.empty()) {
        set(Field::Hint, std::move(hint));
    }
}

Diagnostic Diagnostic::error(std::string_view sqlState, std::string message, std::string hint)
{
    return {backend::errorResponse, "ERROR", sqlState, std::move(message), std::move(hint)};
}

Diagnostic Diagnostic::fatal(std::string_view sqlState, std::string message, std::string hint)
{
    return {backend::errorResponse, "FATAL", sqlState, std::move(message), std::move(hint)};
}

Diagnostic Diagnostic::warning(std::string_view sqlState, std::string message)
{
    return {backend::noticeResponse, "WARNING", sqlState, std::move(message), {}};
}

Diagnostic Diagnostic::notice(std::string message, std::string hint)
{
    return {backend::noticeResponse, "NOTICE", "00000", std::move(message), std::move(hint)};
}

Diagnostic Diagnostic::decode(Frame frame)
{
    Diagnostic diagnostic;
    diagnostic.m_type = frame.type();
    Reader reader(frame.body());
    while (const char field = reader.byte()) {
        diagnostic.m_fields.emplace_back(static_cast<Field>(field), reader.text());
    }
    return diagnostic;
}

std::string_view Diagnostic::operator[](Field field) const
{
    const auto found = std::ranges::find(m_fields, field, &std::pair<Field, std::string>::first);
    return found == m_fields.end() ? std::string_view() : found->second;
}

bool Diagnostic::isFatal() const
{
    const auto severity = (*this)[Field::Severity];
    return severity == "FATAL" || severity == "PANIC";
}

Diagnostic& Diagnostic::set(Field field, std::string value)
{
    const auto found = std::ranges::find(m_fields, field, &std::pair<Field, std::string>::first);
    if (found == m_fields.end()) {
        m_fields.emplace_back(field, std::move(value));
    } else {
        found->second = std::move(value);
    }
    return *this;
}

void Diagnostic::shiftPosition(std::ptrdiff_t characters)
{
    const auto text = (*this)[Field::Position];
    // As wide as the server's, so the sum cannot overflow.
    std::int32_t position = 0;
    if (std::from_chars(text.begin(), text.end(), position).ec == std::errc()) {
        set(Field::Position, std::to_string(position + characters));
    }
}

void Diagnostic::encode(std::string& out) const
{
    Writer writer(out, m_type);
    for (const auto& [field, value] : m_fields) {
        writer.byte(static_cast<char>(field)).text(value);
    }
    writer.byte('\0');
}

ParameterStatus ParameterStatus::decode(Frame frame)
{
    Reader reader(frame.body());
    return {reader.text(), reader.text()};
}

void ParameterStatus::encode(std::string& out) const
{
    Writer(out, backend::parameterStatus).text(name).text(value);
}

void encodeReadyForQuery(std::string& out, TransactionStatus status)
{
    Writer(out, backend::readyForQuery).byte(static_cast<char>(status));
}

std::vector<std::uint32_t> decodeParameterDescription(Frame frame)
{
    Reader reader(frame.body());
    std::vector<std::uint32_t> types(reader.int16());
    std::ranges::generate(types, [&] { return reader.int32(); });
    return types;
}

std::vector<std::string> decodeColumnNames(Frame rowDescription)
{
    Reader reader(rowDescription.body());
    std::vector<std::string> names(reader.int16());
    for (auto& name : names) {
        name = reader.text();
        reader.bytes(columnDetailsLength);
        reader.int16();
    }
    return names;
}

std::vector<std::optional<std::string>> decodeDataRow(Frame frame)
{
    Reader reader(frame.body());
    std::vector<std::optional<std::string>> values(reader.int16());
    for (auto& value : values) {
        value = reader.value();
    }
    return values;
}

void encodeWithFormats(std::string& out, Frame rowDescription, const std::vector<Format>& formats)
{
    Reader reader(rowDescription.body());
    Writer writer(out, backend::rowDescription);
    const std::size_t columns = reader.int16();
    writer.int16(columns);
    for (std::size_t column = 0; column < columns; ++column) {
        writer.text(reader.text());
        writer.bytes(reader.bytes(columnDetailsLength));
        reader.int16();
        writer.int16(static_cast<std::size_t>(formatAt(formats, column)));
    }
}

} // namespace countersign::wire
