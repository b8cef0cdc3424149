#include "session/shortcut/Shortcut.h"

#include "session/Batch.h"
#include "session/Values.h"
#include "session/shortcut/KnownReads.h"

namespace countersign::session {
namespace {

/// Takes the first message off `bytes`, if it is of this type.
std::optional<wire::Frame> takeIf(char type, std::string_view& bytes)
{
    if (!bytes.starts_with(type)) {
        return std::nullopt;
    }
    const wire::Frame message{bytes.substr(0, wire::peekHeader(bytes)->size)};
    bytes.remove_prefix(message.bytes.size());
    return message;
}

} // namespace

Shortcut::Shortcut(Link& link, Names& names, CatalogView& catalog, Transaction& transaction)
    : m_link(link)
    , m_pipeline(link.pipeline())
    , m_names(names)
    , m_catalog(catalog)
    , m_transaction(transaction)
{
}

bool Shortcut::send(const Unit& unit)
{
    try {
        if (unit.bytes.size() <= inlineUnitBytes && unit.end != Unit::End::Flush && isOpen() &&
            (unit.end == Unit::End::Query ? sendQuery(unit.bytes) : sendExtended(unit.bytes))) {
            return true;
        }
    } catch (const wire::ProtocolError&) {
        // Nothing has been sent, and the planner gives a malformed message its error.
    }
    readUnnamedStatement();
    return false;
}

bool Shortcut::finish()
{
    const auto expected = m_transaction.isInBlock() ? wire::TransactionStatus::InBlock : wire::TransactionStatus::Idle;
    if (m_pipeline.failure() || m_link.isInterrupted() || m_pipeline.haveParametersChanged() ||
        m_pipeline.status() != expected) {
        return false;
    }
    if (!m_transaction.isInBlock()) {
        m_names.endTransaction();
    }
    m_pipeline.announceReady();
    return true;
}

bool Shortcut::isOpen() const
{
    return !m_pipeline.failure() && m_transaction.isAtRest() && !m_catalog.isOwn() &&
           !m_link.host().terms().recordsReadsInFull;
}

bool Shortcut::sendQuery(std::string_view unit)
{
    const auto query = takeIf(wire::frontend::query, unit);
    if (!query || !admit(find(std::get<wire::Query>(wire::decodeFrontend(*query)).sql, {}))) {
        return false;
    }
    dropUnnamedStatement();
    m_pipeline.send(query->bytes);
    return true;
}

bool Shortcut::sendExtended(std::string_view unit)
{
    using namespace std::string_view_literals;
    constexpr auto unnamedPortal = "P\0"sv;
    constexpr auto allRowsOfUnnamedPortal = "\0\0\0\0\0"sv;

    auto rest = unit;
    const auto parse = takeIf(wire::frontend::parse, rest);
    const auto bind = takeIf(wire::frontend::bind, rest);
    const auto describe = takeIf(wire::frontend::describe, rest);
    const auto execute = takeIf(wire::frontend::execute, rest);
    if (!rest.empty() || !bind || !execute || execute->body() != allRowsOfUnnamedPortal ||
        (describe && describe->body() != unnamedPortal)) {
        return false;
    }
    wire::Reader names(bind->body());
    const auto portal = names.text();
    const auto statement = names.text();
    if (!portal.empty()) {
        return false;
    }

    if (parse) {
        auto [name, sql, types] = std::get<wire::Parse>(wire::decodeFrontend(*parse));
        if (!name.empty() || !statement.empty() || !admit(find(sql, types))) {
            return false;
        }
        dropUnnamedStatement();
        m_unnamed.sql = sql;
        m_unnamed.parameterTypes = std::move(types);
    } else if (!admit(findPrepared(statement))) {
        return false;
    }
    m_pipeline.sendWithSync(unit, {.intercept = [this](wire::Frame reply) {
                                follow(reply);
                                return false;
                            }});
    return true;
}

void Shortcut::follow(wire::Frame reply)
{
    if (reply.type() == wire::backend::parseComplete) {
        m_isUnnamedUnread = true;
    } else if (reply.type() == wire::backend::bindComplete) {
        // A portal that the gate does not know runs unclassified, so the last is forgotten only once the read has
        // replaced it.
        m_names.dropUnnamedPortal();
    }
}

std::weak_ptr<const KnownRead> Shortcut::find(std::string_view sql, std::span<const postgres::Oid> parameterTypes)
{
    auto& host = m_link.host();
    auto* known = host.knownReads();
    if (known == nullptr || (!isAscii(sql) && m_pipeline.parameter("client_encoding") != "UTF8")) {
        return {};
    }
    return known->find(sql, parameterTypes, [&host] {
        return KnownReads::Grounds{
            host.terms().contextFor(host.catalog().snapshot),
            [redact = host.redactor()](std::string_view text) { return redactedShapeOf(text, redact); }};
    });
}

std::weak_ptr<const KnownRead> Shortcut::findPrepared(std::string_view name)
{
    if (name.empty()) {
        readUnnamedStatement();
    } else if (m_names.isDistrusted() || !isAscii(name)) {
        return {};
    }
    const auto statement = m_names.statement(name);
    if (!statement || m_link.host().knownReads() == nullptr) {
        return {};
    }
    if (statement->known.expired() && statement->source->sql.size() <= inlineUnitBytes) {
        statement->known = find(statement->source->sql, statement->source->parameterTypes);
    }
    return statement->known;
}

bool Shortcut::admit(const std::weak_ptr<const KnownRead>& read)
{
    const auto known = read.lock();
    if (known) {
        m_transaction.enter(Side::ReadOnly, false);
        m_link.host().countRead(known->shape);
    }
    return known != nullptr;
}

void Shortcut::dropUnnamedStatement()
{
    m_names.dropUnnamedStatement();
    m_isUnnamedUnread = false;
}

void Shortcut::readUnnamedStatement()
{
    if (std::exchange(m_isUnnamedUnread, false)) {
        m_names.setUnnamedStatement(readStatement(std::make_shared<classify::Source>(m_unnamed)));
    }
}

} // namespace countersign::session
