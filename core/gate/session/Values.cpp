#include "session/Values.h"

#include <fmt/format.h>

namespace countersign::session {
namespace {

std::string hexForm(std::string_view bytes)
{
    const std::span octets(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    return fmt::format("\\x{:02x}", fmt::join(octets, ""));
}

std::optional<std::string> binaryAsText(postgres::Oid type, std::string_view bytes)
{
    wire::Reader reader(bytes);
    if (type == oid::bytea) {
        return hexForm(bytes);
    }
    if (type == oid::boolean && bytes.size() == 1) {
        return reader.byte() != 0 ? "t" : "f";
    }
    if (type == oid::int2 && bytes.size() == 2) {
        return std::to_string(static_cast<std::int16_t>(reader.int16()));
    }
    if (type == oid::int4 && bytes.size() == 4) {
        return std::to_string(static_cast<std::int32_t>(reader.int32()));
    }
    if (type == oid::int8 && bytes.size() == 8) {
        const std::uint64_t high = reader.int32();
        return std::to_string(static_cast<std::int64_t>(high << 32U | reader.int32()));
    }
    return std::nullopt;
}

} // namespace

bool BoundValue::isText() const
{
    return format == wire::Format::Text || type == oid::text || type == oid::varchar || type == oid::bpchar ||
           type == oid::name;
}

std::vector<BoundValue> boundValuesOf(const Portal& portal)
{
    const auto bind = portal.decodedBind();
    const auto& types = portal.statement->source->parameterTypes;
    std::vector<BoundValue> values;
    values.reserve(bind.parameters.size());
    for (std::size_t index = 0; index < bind.parameters.size(); ++index) {
        values.push_back({bind.parameters[index], wire::formatAt(bind.parameterFormats, index),
                          index < types.size() ? types[index] : 0});
    }
    return values;
}

std::optional<std::string> readableForm(const BoundValue& value, const Encoding& encoding)
{
    return value.isText() ? encoding.toUtf8(*value.bytes) : binaryAsText(value.type, *value.bytes);
}

model::Statement present(const Step& step, const Encoding& encoding, const Redactor& redact)
{
    const auto& classification = *step.classification;
    model::Statement statement{.sql = redact(step.statement->source->sql),
                               .objects = classification.objects,
                               .statementClass = classification.statementClass,
                               .reasons = classification.reasons};
    if (classification.resolved) {
        statement.resolvedSql = redact(classification.resolved->sql);
    }
    for (const auto& value : step.portal ? boundValuesOf(*step.portal) : std::vector<BoundValue>()) {
        if (!value.bytes) {
            statement.parameters.emplace_back();
        } else if (auto text = readableForm(value, encoding)) {
            statement.parameters.emplace_back(redactValue(std::move(*text), redact));
        } else {
            statement.parameters.emplace_back(hexForm(*value.bytes));
        }
    }
    return statement;
}

} // namespace countersign::session
