#pragma once

#include "../review/Trial.h"
#include "twin/Twin.h"

namespace countersign::test {

/// The fixture and some more objects, with a twin.
class Stage {
public:
    Stage();

    [[nodiscard]] const Database& database() const { return m_database; }

    /// Reviews the script inside the trial's transaction.
    [[nodiscard]] model::Impact review(Trial& trial, const std::string& script,
                                       const std::function<void(review::Subject&)>& adjust = {}) const;
    [[nodiscard]] model::Impact review(const std::string& script) const;

private:
    Database m_database;
    std::shared_ptr<twin::Twin> m_twin;
};

/// One for the whole process. Tests leave it as they found it.
const Stage& stage();

/// As in "public.notes AccessExclusiveLock; public.teams ShareLock", sorted.
QString describeLocks(const std::vector<model::Lock>& locks);
/// As in "index public.notes; scan public.teams", sorted.
QString describeWork(const std::vector<model::Work>& work);
QString cautionsOf(const model::Impact& impact, model::CautionKind kind);
QString notesOf(const model::Impact& impact);

} // namespace countersign::test
