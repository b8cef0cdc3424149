#include "session/shortcut/Shortcut.h"

#include "session/Batch.h"
#include "session/Values.h"
#include "session/shortcut/KnownReads.h"

namespace countersign::session {
namespace {

/// Takes the first message off `bytes`, if it is of this type.
wire::Frame takeIf(char type, std::string_view& bytes)
{
    if (!bytes.starts_with(type)) {
        return {};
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
    namespace frontend = wire::frontend;
    bool isSent = false;
    std::string_view rest = unit.bytes;
    try {
        if (rest.size() > inlineUnitBytes || !isOpen()) {
            isSent = false;
        } else if (unit.end == Unit::End::Query) {
            const auto query = takeIf(frontend::query, rest);
            isSent = !query.bytes.empty() && sendQuery(query);
        } else if (unit.end == Unit::End::Sync) {
            const Messages messages{takeIf(frontend::parse, rest), takeIf(frontend::bind, rest),
                                    takeIf(frontend::describe, rest), takeIf(frontend::execute, rest)};
            isSent = rest.empty() && sendExtended(messages);
        }
    } catch (const wire::ProtocolError&) {
        // The planner gives a malformed message its error. All are decoded before the first is sent.
        isSent = false;
    }
    if (!isSent) {
        readUnnamedStatement();
    }
    return isSent;
}

bool Shortcut::isOpen() const
{
    return !m_pipeline.failure() && !m_transaction.hasFailed() && m_transaction.block() != Transaction::Block::Gate &&
           !m_catalog.isOwn() && !m_link.host().terms().recordsReadsInFull;
}

bool Shortcut::sendQuery(wire::Frame query)
{
    if (!admit(find(std::get<wire::Query>(wire::decodeFrontend(query)).sql, {}))) {
        return false;
    }
    m_pipeline.send(query.bytes, {.answered = [this](bool) {
                        m_names.dropUnnamedStatement();
                        m_isUnnamedUnread = false;
                    }});
    return true;
}

bool Shortcut::sendExtended(const Messages& messages)
{
    using namespace std::string_view_literals;
    constexpr auto unnamedPortal = "P\0"sv;
    constexpr auto allRowsOfUnnamedPortal = "\0\0\0\0\0"sv;
    const bool describes = !messages.describe.bytes.empty();
    if (messages.bind.bytes.empty() || messages.execute.bytes.empty() ||
        messages.execute.body() != allRowsOfUnnamedPortal || (describes && messages.describe.body() != unnamedPortal)) {
        return false;
    }
    wire::Reader bind(messages.bind.body());
    const auto portal = bind.text();
    const auto statement = bind.text();
    if (!portal.empty()) {
        return false;
    }

    if (messages.parse.bytes.empty()) {
        if (!admit(findPrepared(statement))) {
            return false;
        }
    } else {
        const auto parse = std::get<wire::Parse>(wire::decodeFrontend(messages.parse));
        if (!parse.name.empty() || !statement.empty() || !admit(find(parse.sql, parse.parameterTypes))) {
            return false;
        }
        m_unnamed.sql = parse.sql;
        m_unnamed.parameterTypes = parse.parameterTypes;
        m_isUnnamedUnread = false;
        m_pipeline.send(messages.parse.bytes, {.answered = [this](bool succeeded) {
                            m_names.dropUnnamedStatement();
                            m_isUnnamedUnread = succeeded;
                        }});
    }
    // A portal that the gate does not know runs behind the wall.
    m_pipeline.send(messages.bind.bytes, {.answered = [this](bool) { m_names.dropUnnamedPortal(); }});
    if (describes) {
        m_pipeline.send(messages.describe.bytes);
    }
    m_pipeline.send(messages.execute.bytes);
    return true;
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
        m_transaction.enter(Access::ReadOnly, false);
        m_link.host().countRead(known->shape);
    }
    return known != nullptr;
}

void Shortcut::readUnnamedStatement()
{
    if (std::exchange(m_isUnnamedUnread, false)) {
        m_names.setUnnamedStatement(readStatement(std::make_shared<classify::Source>(m_unnamed)));
    }
}

} // namespace countersign::session
