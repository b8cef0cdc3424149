#pragma once

#include "access/probe/Session.h"
#include "access/probe/Specimen.h"
#include "access/probe/Tally.h"

namespace countersign::access {

/// A rule cannot be evaluated. The message is a sentence that names its line.
class RuleError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// One actor before one relation, with the rows that it has.
struct Encounter {
    Session& session;
    const Actor& actor;
    const Specimen& specimen;
    /// Null where the relation has none: nothing is then a fault.
    const TableRule* rule = nullptr;
    const std::vector<Record>& rows;
};

/// Something that an attempt showed.
struct Showing {
    /// Follows the persona and `can` or `cannot`: `read a row of public.notes`.
    std::string deed;
    /// Null where no one row is concerned.
    const Record* row = nullptr;
    /// Tells this from other faults of the same person and row.
    std::string aspect;
    const Attempt& attempt;
    const Effect& effect;
};

/// One operation of an encounter: what is granted, what the rule allows, and the record of what happened.
class Probe : public Encounter {
public:
    /// Throws RuleError.
    Probe(const Encounter& encounter, model::Operation operation, Tally& tally);

    [[nodiscard]] bool isPrivileged() const { return m_privilege != nullptr; }
    [[nodiscard]] bool isGranted() const { return m_grant != nullptr; }
    [[nodiscard]] Places privilegedColumns() const;
    [[nodiscard]] const Places& grantedColumns() const { return m_grantedColumns; }
    [[nodiscard]] bool listsColumns() const { return isGranted() && m_grant->columns.has_value(); }
    [[nodiscard]] bool grantsColumn(std::size_t place) const;
    /// Those that the actor's role may name in a WHERE.
    [[nodiscard]] Places readableColumns() const;

    // These judge rows against the database as it is before any write. They throw RuleError.
    std::set<Record> allowed(const std::vector<Record>& candidates);
    std::set<Record> allowedAfterwards(const std::vector<Record>& candidates);
    /// Those that the rules let the actor find with a WHERE.
    std::set<Record> findable(const std::vector<Record>& candidates);

    std::vector<Effect> write(const std::vector<Attempt>& attempts);
    /// With a WHERE on the row's key, which brings in the SELECT policies.
    [[nodiscard]] Attempt keyed(const std::string& statement, const Record& row) const;
    /// On that row alone, yet without reading it. A view has no cursors, so there it is keyed.
    [[nodiscard]] Attempt blind(const std::string& statement, const Record& row) const;

    /// Whether a constraint was broken by a trigger, and not by the `stated` row.
    [[nodiscard]] bool isBrokenByTrigger(const Effect& effect, const Record& stated) const;

    void reach(const Record& row, const Places& columns = {});
    void miss(const Record& row);
    void noteGrantTried() { m_tally.isGrantTried = true; }
    /// A write that a constraint stops does not show that the grant can be used.
    void noteGrantedWrite(const Effect& effect);
    void noteUntested() { m_tally.isUntested = true; }
    void leak(const Showing& showing);
    void lockout(const Showing& showing);

    /// `a row of public.notes`, after the operation's verb.
    [[nodiscard]] std::string deedOnRow() const;
    /// `the column body of public.notes`, likewise.
    [[nodiscard]] std::string deedOnColumn(std::size_t place) const;

private:
    [[nodiscard]] const Grant* grantOf(model::Operation operation) const;
    std::set<Record> meeting(const Grant& grant, const std::string& condition, const std::vector<Record>& candidates);
    [[nodiscard]] std::string instanceOf(const Record& row) const;
    [[nodiscard]] std::string ruleRemark() const;
    void record(Faults& faults, const Showing& showing, const std::string& message);

    const model::Operation m_operation;
    Tally& m_tally;
    const Privilege* m_privilege = nullptr;
    const Grant* const m_grant;
    Places m_grantedColumns;
};

void probeReads(Probe& probe);
void probeInserts(Probe& probe);
void probeUpdates(Probe& probe);
void probeDeletes(Probe& probe);

} // namespace countersign::access
