#include "session/Names.h"

namespace countersign::session {
namespace {

/// The server tells names apart by this many bytes only, so two longer names can mean one statement.
std::string_view significantPart(std::string_view name)
{
    return name.substr(0, 63);
}

template <typename Table>
void assignName(Table& table, std::string_view name, typename Table::mapped_type value, bool hasBase)
{
    std::string key(significantPart(name));
    if (value || hasBase) {
        table.insert_or_assign(std::move(key), std::move(value));
    } else {
        table.erase(key);
    }
}

} // namespace

Names::Names(const Names* base)
    : m_statementBase(base)
    , m_portalBase(base)
{
}

StatementPointer Names::statement(std::string_view name) const
{
    if (const auto found = m_statements.find(significantPart(name)); found != m_statements.end()) {
        return found->second;
    }
    return m_statementBase != nullptr ? m_statementBase->statement(name) : nullptr;
}

PortalPointer Names::portal(std::string_view name) const
{
    if (const auto found = m_portals.find(significantPart(name)); found != m_portals.end()) {
        return found->second;
    }
    auto inherited = m_portalBase != nullptr ? m_portalBase->portal(name) : nullptr;
    return inherited && m_hasBaseTransactionEnded && !inherited->outlivesTransaction ? nullptr : inherited;
}

std::pair<StatementPointer, PortalPointer> Names::subjectOf(const Step& step) const
{
    const auto throughPortal = [this](std::string_view name) {
        const auto found = portal(name);
        return std::pair(found ? found->statement : nullptr, found);
    };
    switch (step.kind) {
    case Step::Kind::Bind:
        return {statement(step.as<wire::Bind>().statement), nullptr};
    case Step::Kind::Describe: {
        const auto [object, name] = step.as<wire::Describe>();
        return object == wire::Object::Portal ? throughPortal(name) : std::pair(statement(name), PortalPointer());
    }
    case Step::Kind::Execute:
        return throughPortal(step.as<wire::Execute>().portal);
    case Step::Kind::Close:
        return {};
    case Step::Kind::Parse:
    case Step::Kind::QueryPart:
        break;
    }
    return {step.statement, nullptr};
}

void Names::apply(const Step& step)
{
    switch (step.kind) {
    case Step::Kind::Parse:
        setStatement(step.as<wire::Parse>().name, step.statement);
        break;
    case Step::Kind::Bind:
        setPortal(wire::Reader(step.message.body()).text(), step.portal);
        break;
    case Step::Kind::Close:
        if (const auto close = step.as<wire::Close>(); close.object == wire::Object::Statement) {
            setStatement(close.name, nullptr);
        } else {
            setPortal(close.name, nullptr);
        }
        break;
    case Step::Kind::Execute:
        if (step.portal && !step.portal->hasStarted && !step.isForGate) {
            const Portal started{
                .statement = step.statement, .classification = step.classification, .hasStarted = true};
            setPortal(step.as<wire::Execute>().portal, std::make_shared<Portal>(started));
        }
        break;
    case Step::Kind::Describe:
    case Step::Kind::QueryPart:
        break;
    }
    if (!step.startsStatement) {
        return;
    }
    if (const auto& change = step.classification->nameChange) {
        apply(*change, step);
    }
    using Kind = classify::TransactionControl::Kind;
    if (const auto kind = step.classification->control.kind; kind == Kind::Commit || kind == Kind::Rollback) {
        endTransaction();
    }
}

void Names::apply(const classify::NameChange& change, const Step& step)
{
    using Kind = classify::NameChange::Kind;
    switch (change.kind) {
    case Kind::Prepare:
    case Kind::Deallocate:
        setStatement(change.name, step.declared);
        break;
    case Kind::Declare:
        setPortal(change.name, std::make_shared<Portal>(Portal{.statement = step.declared,
                                                               .classification = step.classification,
                                                               .hasStarted = true,
                                                               .outlivesTransaction = change.outlivesTransaction}));
        break;
    case Kind::Close:
        setPortal(change.name, nullptr);
        break;
    case Kind::CloseAll:
        closePortals();
        break;
    case Kind::DiscardAll:
        closePortals();
        [[fallthrough]];
    case Kind::DeallocateAll:
        auto unnamed = statement("");
        m_statementBase = nullptr;
        m_statements.clear();
        setStatement("", std::move(unnamed));
        break;
    }
}

void Names::setUnnamedStatement(StatementPointer statement)
{
    setStatement("", std::move(statement));
}

void Names::dropUnnamedStatement()
{
    setStatement("", nullptr);
}

void Names::dropUnnamedPortal()
{
    setPortal("", nullptr);
}

void Names::endTransaction()
{
    m_hasBaseTransactionEnded = true;
    std::erase_if(m_portals, [](const auto& entry) { return entry.second && !entry.second->outlivesTransaction; });
}

void Names::distrust()
{
    m_isDistrusted = true;
    // A portal that is not known runs behind the wall, and one that is held is measured, whatever it has become.
    const auto isPassedWrite = [](const Portal& portal) {
        return !portal.isDeferred && portal.classification->statementClass == model::StatementClass::Write;
    };
    std::erase_if(m_portals,
                  [&](const auto& entry) { return isPassedWrite(*entry.second) && entry.second->hasStarted; });
    // One that has not started may be an EXECUTE, which the client could point at another statement unseen.
    for (auto& [name, portal] : m_portals) {
        if (isPassedWrite(*portal)) {
            auto lost = *portal;
            lost.isLost = true;
            portal = std::make_shared<Portal>(std::move(lost));
        }
    }
}

void Names::forget(const std::vector<std::string>& replaced)
{
    for (const auto& name : replaced) {
        setStatement(name, nullptr);
    }
    m_isDistrusted = false;
}

std::map<std::string, std::shared_ptr<const classify::Source>> Names::namedStatements() const
{
    std::map<std::string, std::shared_ptr<const classify::Source>> sources;
    for (const auto& [name, statement] : m_statements) {
        if (!name.empty()) {
            sources.emplace(name, statement->source);
        }
    }
    return sources;
}

void Names::setStatement(std::string_view name, StatementPointer statement)
{
    assignName(m_statements, name, std::move(statement), m_statementBase != nullptr);
}

void Names::setPortal(std::string_view name, PortalPointer portal)
{
    assignName(m_portals, name, std::move(portal), m_portalBase != nullptr);
}

void Names::closePortals()
{
    m_portalBase = nullptr;
    m_portals.clear();
}

} // namespace countersign::session
