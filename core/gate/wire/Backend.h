#pragma once

#include "wire/Frontend.h"

/// The messages that a server sends, as far as the gate reads or writes them. It relays all others as bytes.
namespace countersign::wire {

namespace backend {
constexpr char authentication = 'R';
constexpr char backendKeyData = 'K';
constexpr char negotiateProtocolVersion = 'v';
constexpr char parseComplete = '1';
constexpr char bindComplete = '2';
constexpr char closeComplete = '3';
constexpr char parameterDescription = 't';
constexpr char rowDescription = 'T';
constexpr char noData = 'n';
constexpr char dataRow = 'D';
constexpr char commandComplete = 'C';
constexpr char emptyQueryResponse = 'I';
constexpr char portalSuspended = 's';
constexpr char copyInResponse = 'G';
constexpr char copyData = 'd';
constexpr char errorResponse = 'E';
constexpr char noticeResponse = 'N';
constexpr char notificationResponse = 'A';
constexpr char parameterStatus = 'S';
constexpr char readyForQuery = 'Z';
} // namespace backend

enum class TransactionStatus : char { Idle = 'I', InBlock = 'T', Failed = 'E' };

/// An ErrorResponse or a NoticeResponse.
class Diagnostic {
public:
    enum class Field : char {
        LocalSeverity = 'S',
        Severity = 'V',
        SqlState = 'C',
        Message = 'M',
        Detail = 'D',
        Hint = 'H',
        Position = 'P',
        Routine = 'R'
    };

    static Diagnostic error(std::string_view sqlState, std::string message, std::string hint = {});
    static Diagnostic fatal(std::string_view sqlState, std::string message, std::string hint = {});
    static Diagnostic warning(std::string_view sqlState, std::string message);
    static Diagnostic notice(std::string message, std::string hint = {});
    static Diagnostic decode(Frame frame);

    /// Empty where the field is absent.
    [[nodiscard]] std::string_view operator[](Field field) const;
    [[nodiscard]] std::string_view sqlState() const { return (*this)[Field::SqlState]; }
    [[nodiscard]] std::string_view message() const { return (*this)[Field::Message]; }
    [[nodiscard]] bool isFatal() const;

    Diagnostic& set(Field field, std::string value);
    /// For a statement that the server saw at another place in a text than where the client wrote it.
    void shiftPosition(std::ptrdiff_t characters);
    void encode(std::string& out) const;

private:
    Diagnostic() = default;
    Diagnostic(char type, std::string_view severity, std::string_view sqlState, std::string message, std::string hint);

    char m_type = backend::errorResponse;
    std::vector<std::pair<Field, std::string>> m_fields;
};

struct ParameterStatus {
    std::string_view name;
    std::string_view value;

    static ParameterStatus decode(Frame frame);
    void encode(std::string& out) const;
};

void encodeReadyForQuery(std::string& out, TransactionStatus status);

std::vector<std::uint32_t> decodeParameterDescription(Frame frame);
std::vector<std::string> decodeColumnNames(Frame rowDescription);
std::vector<std::optional<std::string>> decodeDataRow(Frame frame);

/// Turns a statement's RowDescription into that of a portal with these result formats.
void encodeWithFormats(std::string& out, Frame rowDescription, const std::vector<Format>& formats);

} // namespace countersign::wire
