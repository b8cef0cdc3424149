#pragma once

#include "access/rules/RulesFile.h"

#include <toml++/toml.h>

#include <stdexcept>

/// The rules file as TOML. Only for this folder.
namespace countersign::access::document {

class MistakeError : public std::runtime_error {
public:
    MistakeError(std::size_t line, const std::string& cause)
        : std::runtime_error(cause)
        , m_line(line)
    {
    }

    [[nodiscard]] Mistake mistake() const { return {m_line, what()}; }

private:
    std::size_t m_line;
};

/// A key and its value. The accessors throw MistakeError for a value of another type.
struct Entry {
    std::string key;
    const toml::node* value = nullptr;
    std::size_t line = 0;

    [[noreturn]] void reject(const std::string& cause) const { throw MistakeError(line, cause); }
    /// `form` completes the sentence "KEY must be …".
    [[noreturn]] void expect(std::string_view form) const;
    [[noreturn]] void rejectKey(std::string_view known) const;

    /// In the file's order, so that the first mistake is the one named.
    [[nodiscard]] std::vector<Entry> entries(std::string_view form) const;
    /// Not empty.
    [[nodiscard]] std::string text() const;
    [[nodiscard]] bool flag() const;
    /// The items of a list of strings, each as a key.
    [[nodiscard]] std::vector<Entry> names() const;
};

/// Throws MistakeError.
toml::table parse(std::string_view text);

std::vector<Entry> entriesOf(const toml::table& table);

/// Splits at the dots outside double quotes. Empty where a part is empty or a quote is left open.
std::vector<std::string> partsOfName(std::string_view name);

/// The table or function that the key names. Throws MistakeError.
Name nameOf(const Entry& entry);

/// The rules may also name the `inherited` personas, which the result leaves out. Throws MistakeError.
Rules read(const toml::table& root, const std::vector<Persona>& inherited = {});

/// Throws MistakeError.
Persona readPersona(const Entry& entry);

} // namespace countersign::access::document
