#pragma once

#include "model/Request.h"
#include "postgres/Backend.h"
#include "session/Encoding.h"
#include "session/Redaction.h"
#include "session/Step.h"

namespace countersign::session {

namespace oid {
constexpr postgres::Oid boolean = 16;
constexpr postgres::Oid bytea = 17;
constexpr postgres::Oid name = 19;
constexpr postgres::Oid int8 = 20;
constexpr postgres::Oid int2 = 21;
constexpr postgres::Oid int4 = 23;
constexpr postgres::Oid text = 25;
constexpr postgres::Oid bpchar = 1042;
constexpr postgres::Oid varchar = 1043;
constexpr postgres::Oid numeric = 1700;
} // namespace oid

/// A bound value as the client sent it.
struct BoundValue {
    std::optional<std::string_view> bytes;
    wire::Format format = wire::Format::Text;
    /// As declared; 0 where the server is left to infer it.
    postgres::Oid type = 0;

    /// Whether the bytes are characters in the client's encoding.
    [[nodiscard]] bool isText() const;
};

/// Views the portal's Bind message.
std::vector<BoundValue> boundValuesOf(const Portal& portal);

/// The value's text form, where that can be told without asking the server.
std::optional<std::string> readableForm(const BoundValue& value, const Encoding& encoding);

/// A statement as requests and the ledger show it: without passwords, and with values that have no readable form
/// given as their bytes.
model::Statement present(const Step& step, const Encoding& encoding, const Redactor& redact);

} // namespace countersign::session
