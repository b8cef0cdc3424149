#pragma once

#include "model/Encoding.h"
#include "model/Names.h"
#include "model/RequestRecord.h"
#include "model/Timestamp.h"

#include <nlohmann/json.hpp>

#include <utility>

/// The JSON forms of the model. This header is heavy: include it from source files only.
namespace countersign::model {

using Json = nlohmann::ordered_json;

/// Throws FormatError for bad syntax, a duplicate key or absurd nesting.
Json parseJson(std::string_view text);

/// One line unless `indent` is given. A string that is not UTF-8 is written as `{"raw_bytes": HEX}`, which
/// `parseJson` turns back into the same string.
std::string dumpJson(Json json, int indent = -1);

template <typename T>
concept WholeNumber = std::is_integral_v<T> && !std::is_same_v<T, bool>;

template <typename T>
concept WholeNumbers = WholeNumber<typename T::value_type> && std::is_same_v<T, std::vector<typename T::value_type>>;

/// Converts without nlohmann's leniency about numbers. Throws FormatError.
template <typename T>
T fromJson(const Json& json)
{
    if constexpr (WholeNumber<T>) {
        const bool fits = json.is_number_unsigned()
                              ? std::in_range<T>(json.get<std::uint64_t>())
                              : json.is_number_integer() && std::in_range<T>(json.get<std::int64_t>());
        if (!fits) {
            throw FormatError("not a whole number in range");
        }
    } else if constexpr (WholeNumbers<T>) {
        for (const Json& item : json) {
            fromJson<typename T::value_type>(item);
        }
    }
    try {
        return json.get<T>();
    } catch (const Json::exception&) {
        throw FormatError(std::string("unexpected ") + json.type_name());
    }
}

/// Reads a member that may be left out, in which case `value` stays as it is. Throws FormatError.
template <typename T>
void readOptionalMember(const Json& object, const char* key, T& value)
{
    if (!object.is_object()) {
        throw FormatError("not an object");
    }
    if (const auto found = object.find(key); found != object.end()) {
        try {
            value = fromJson<T>(*found);
        } catch (const FormatError& error) {
            throw FormatError(std::string(key) + ": " + error.what());
        }
    }
}

/// Reads a member that must be there. Throws FormatError.
template <typename T>
void readMember(const Json& object, const char* key, T& value)
{
    readOptionalMember(object, key, value);
    if (!object.contains(key)) {
        throw FormatError(std::string(key) + ": missing");
    }
}

template <typename Enum>
concept NamedEnum = std::is_enum_v<Enum> && requires(Enum value) { nameOf(value); };

void to_json(Json& json, const RowChange& change);
void from_json(const Json& json, RowChange& change);
void to_json(Json& json, const Impact& impact);
void from_json(const Json& json, Impact& impact);
void to_json(Json& json, const Finding& finding);
void from_json(const Json& json, Finding& finding);
void to_json(Json& json, const Access& access);
void from_json(const Json& json, Access& access);
void to_json(Json& json, const Agent& agent);
void from_json(const Json& json, Agent& agent);
void to_json(Json& json, const Target& target);
void from_json(const Json& json, Target& target);
void to_json(Json& json, const Statement& statement);
void from_json(const Json& json, Statement& statement);
void to_json(Json& json, const Claims& claims);
void from_json(const Json& json, Claims& claims);
void to_json(Json& json, const ToolRun& run);
void from_json(const Json& json, ToolRun& run);
void to_json(Json& json, const OpenTransaction& transaction);
void from_json(const Json& json, OpenTransaction& transaction);
void to_json(Json& json, const Outcome& outcome);
void from_json(const Json& json, Outcome& outcome);
void to_json(Json& json, const Receipt& receipt);
void from_json(const Json& json, Receipt& receipt);
void to_json(Json& json, const AcceptedReceipt& accepted);
void from_json(const Json& json, AcceptedReceipt& accepted);
void to_json(Json& json, const RequestSummary& summary);
void from_json(const Json& json, RequestSummary& summary);
void to_json(Json& json, const RequestRecord& record);
void from_json(const Json& json, RequestRecord& record);

} // namespace countersign::model

template <countersign::model::NamedEnum Enum>
struct nlohmann::adl_serializer<Enum> {
    static void to_json(ordered_json& json, Enum value) { json = std::string(nameOf(value)); }

    static void from_json(const ordered_json& json, Enum& value)
    {
        const auto named = countersign::model::fromName<Enum>(json.get<std::string>());
        if (!named) {
            throw countersign::model::FormatError("not one of the known names");
        }
        value = *named;
    }
};

template <>
struct nlohmann::adl_serializer<countersign::os::Time> {
    static void to_json(ordered_json& json, countersign::os::Time time) { json = countersign::model::formatTime(time); }

    static void from_json(const ordered_json& json, countersign::os::Time& time)
    {
        const auto parsed = countersign::model::parseTime(json.get<std::string>());
        if (!parsed) {
            throw countersign::model::FormatError("not a time such as 2026-03-01T10:00:00Z");
        }
        time = *parsed;
    }
};

template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
    static void to_json(ordered_json& json, const std::optional<T>& value)
    {
        json = value ? ordered_json(*value) : ordered_json();
    }

    static void from_json(const ordered_json& json, std::optional<T>& value)
    {
        value = json.is_null() ? std::nullopt : std::optional<T>(countersign::model::fromJson<T>(json));
    }
};
