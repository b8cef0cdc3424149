#pragma once

#include "classify/Classification.h"
#include "impact/Relations.h"
#include "sql/Node.h"

namespace countersign::impact {

/// What the earlier statements of a request will have changed, none of which a probe can see.
class History {
public:
    void recordRows(const Relation& relation) { m_families.insert(relation.family); }
    /// For a statement that may change rows which are not known.
    void recordUnknownRows() { m_hasUnknownRows = true; }
    /// Records its changes of schema and settings.
    void record(const classify::Classification& classification);
    /// Records whether it gives an object another name, or creates a table. Comes before its classification.
    void record(sql::Node statement);

    [[nodiscard]] bool changesAnyRows() const { return m_hasUnknownRows || !m_families.empty(); }
    [[nodiscard]] bool changesRowsOf(const Relation& relation) const;
    [[nodiscard]] bool changesAnySchema() const { return m_changesSchema; }
    /// Whether its columns, keys or triggers may be others by now.
    [[nodiscard]] bool reshapes(const Relation& relation) const;
    /// Whether a name without a schema may mean something else by now.
    [[nodiscard]] bool movesNames() const { return m_movesNames; }
    /// Whether a name that stands for nothing now may stand for an existing object by then.
    [[nodiscard]] bool renamesObjects() const { return m_isOpaque || m_renames; }
    /// Whether its name may stand for another relation by then.
    [[nodiscard]] bool displaces(const Relation& relation) const;
    /// Whether the last statement created this table with nothing that runs code or reaches other rows.
    [[nodiscard]] bool hasJustCreatedBare(const std::string& table) const { return table == m_bareTable; }
    /// The role, or a setting that can change what a text means.
    [[nodiscard]] bool changesSettings() const { return m_changesSettings; }

private:
    std::set<postgres::Oid> m_families;
    std::set<std::string> m_reshaped;
    /// The names that relations have left or taken, each as `.name`.
    std::set<std::string> m_movedNames;
    std::string m_bareTable;
    /// A CREATE SCHEMA has created objects of its own.
    bool m_hasNestedObjects = false;
    bool m_renamesSchema = false;
    bool m_hasUnknownRows = false;
    bool m_isOpaque = false;
    bool m_changesSchema = false;
    bool m_renames = false;
    bool m_movesNames = false;
    bool m_changesSettings = false;
};

/// Whether the setting governs only how the session runs and reports, and not what a statement finds.
bool isOperationalSetting(std::string_view name);

} // namespace countersign::impact
