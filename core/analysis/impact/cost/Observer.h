#pragma once

#include "impact/cost/Line.h"
#include "impact/cost/Locks.h"

namespace countersign::impact {

/// What statements did to the relations that were there before them, under the names that those had then.
struct Footprint {
    Locks locks;
    /// Without sizes.
    std::vector<model::Work> work;
    std::vector<model::Discard> discards;
};

/// Watches one backend's locks, storage and scan counters from statement to statement. The backend must be inside a
/// transaction block at each call. Calls throw QueryError.
class Observer {
public:
    explicit Observer(postgres::Backend& backend);

    /// Records what the statement that has just run did. Returns whether it looked for rows in any table.
    bool record(const Line& line, std::size_t index);
    /// The same for a command that ran outside a transaction, and whose locks are therefore gone.
    void recordLoneCommand(const Line& line, std::size_t index);
    /// Must follow every commit and rollback. Returns whether any table was scanned since the last call of any kind.
    bool catchUp();

    [[nodiscard]] const Footprint& footprint() const { return m_footprint; }

private:
    struct State {
        /// Empty once it is dropped.
        std::string name;
        /// As in pg_class.relkind.
        char kind = 0;
        postgres::Oid storage = 0;
        bool isTemporary = false;
        std::int64_t scans = 0;
        /// An index's table, or a partition's parent.
        postgres::Oid parent = 0;
        std::set<LockMode> locks;

        [[nodiscard]] bool isIndex() const { return kind == 'i' || kind == 'I'; }
        [[nodiscard]] bool holdsRows() const { return kind == 'r' || kind == 'p' || kind == 'm'; }
    };
    using States = std::map<postgres::Oid, State>;

    /// What one statement did to one table and its indexes.
    struct Activity {
        std::int64_t scans = 0;
        std::int64_t indexBuilds = 0;
        bool hasNewStorage = false;
    };
    using Activities = std::map<postgres::Oid, Activity>;

    enum class Scope { Locked, All };

    States read(Scope scope);
    postgres::Oid lookUp(const std::string& name);
    [[nodiscard]] Activities activitiesUpTo(const States& now) const;
    void inferLocks(sql::Node command, const Activities& activities, States& now);
    void recordLocks(const Line& line, const States& now);
    void recordWork(const Line& line, std::size_t index, const Activities& activities, const States& now);
    void recordDrops(std::size_t index, const States& now);
    void addWork(model::WorkKind kind, const std::string& relation);

    postgres::Backend& m_backend;
    States m_first;
    States m_latest;
    Footprint m_footprint;
};

} // namespace countersign::impact
