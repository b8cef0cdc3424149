#include "session/shortcut/KnownReads.h"

#include "session/Batch.h"

#include <algorithm>

namespace countersign::session {
namespace {

/// An agent chooses its statements, so it may not choose how many are kept. When this is full, it starts afresh.
constexpr std::size_t mostKnownBytes = 4UL << 20U;
constexpr std::size_t bytesAroundEntry = 192;

/// Proves that the server's own lexer finds a token wherever a constant was left out, and not the inside of another.
bool hasParametersAt(sql::Node tree, const std::vector<std::size_t>& offsets)
{
    std::set<std::size_t> missing(offsets.begin(), offsets.end());
    sql::walk(tree, [&](sql::Node node) {
        if (node.is("ParamRef")) {
            missing.erase(static_cast<std::size_t>(node["location"].integer()));
        }
        return true;
    });
    return missing.empty();
}

bool leavesSessionAlone(const classify::Classification& found)
{
    return found.control.kind == classify::TransactionControl::Kind::None && !found.nameChange && !found.resolved &&
           found.wallSetting == classify::WallSetting::None && found.catalogChange == classify::CatalogChange::None &&
           found.settings.empty() && !found.runsAlone && !found.exportsSnapshot && !found.copiesFromClient;
}

bool isPlainRead(classify::Source source, const classify::Context& context,
                 const std::vector<std::size_t>& parameterOffsets = {})
{
    const auto statement = readStatement(std::make_shared<classify::Source>(std::move(source)));
    if (!statement->parsed || statement->call || !statement->parsed->tree().is("SelectStmt") ||
        !hasParametersAt(statement->parsed->tree(), parameterOffsets)) {
        return false;
    }
    const auto found = classify::Classifier(context).inspect(*statement->parsed, statement->source->parameterTypes);
    return found.statementClass == model::StatementClass::Read && found.isReusable && !found.hasUnknownNames &&
           !found.isUnsafeToDescribe && leavesSessionAlone(found);
}

} // namespace

std::weak_ptr<const KnownRead> KnownReads::find(std::string_view sql, std::span<const postgres::Oid> parameterTypes,
                                                const std::function<Grounds()>& grounds)
{
    m_pattern.assign(sql, parameterTypes, Pattern::Constants::LeftOut);
    if (const auto& entry = entryFor(sql, parameterTypes, grounds); entry.verdict != Verdict::NeedsConstants) {
        return entry.read;
    }
    m_pattern.assign(sql, parameterTypes, Pattern::Constants::Kept);
    return entryFor(sql, parameterTypes, grounds).read;
}

const KnownReads::Entry& KnownReads::entryFor(std::string_view sql, std::span<const postgres::Oid> parameterTypes,
                                              const std::function<Grounds()>& grounds)
{
    if (m_bytes > mostKnownBytes) {
        clear();
    }
    const auto [position, isNew] = m_entries.try_emplace(m_pattern.key());
    auto& entry = position->second;
    if (isNew) {
        m_bytes += m_pattern.key().size() + bytesAroundEntry;
    }
    if (isNew || entry.verdict != Verdict::Pending) {
        return entry;
    }

    const auto [context, shapeOf] = grounds();
    if (!isPlainRead({std::string(sql), {parameterTypes.begin(), parameterTypes.end()}}, context)) {
        entry.verdict = Verdict::Other;
    } else if (auto general = m_pattern.general();
               m_pattern.leavesOutConstants() && !isPlainRead(std::move(general.source), context, general.offsets)) {
        entry.verdict = Verdict::NeedsConstants;
    } else {
        entry = {Verdict::Read, std::make_shared<KnownRead>(KnownRead{shapeOf(sql)})};
        m_bytes += entry.read->shape.size();
    }
    return entry;
}

void KnownReads::clear()
{
    m_entries.clear();
    m_bytes = 0;
}

} // namespace countersign::session
