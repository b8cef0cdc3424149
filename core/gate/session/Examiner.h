#pragma once

#include "session/Inquiries.h"
#include "session/Runner.h"

namespace countersign::session {

struct Examination {
    Plan plan;
    /// What the plan was made with.
    classify::Context context;
    /// Known whenever the plan holds the unit.
    std::optional<SearchPath> searchPath;
};

/// Finds out what a unit would do. Most need nothing but the catalog at hand; the rest wait for what they lack.
class Examiner {
public:
    Examiner(Link& link, std::shared_ptr<Names> names, CatalogView& catalog, Transaction& transaction, Runner& runner);

    enum class Depth {
        AsNeeded,
        /// Finds out all that a request needs, even for a unit that would pass, and runs no part of it.
        AsIfHeld
    };

    /// Throws errors::Abort where it cannot be found out.
    Task<std::shared_ptr<Examination>> examine(std::shared_ptr<Batch> batch, Depth depth = Depth::AsNeeded);
    /// Brings an examination up to date with the catalog.
    Task<> reexamine(std::shared_ptr<Batch> batch, std::shared_ptr<Examination> examination);

private:
    struct Progress {
        bool hasRefreshed = false;
        bool knowsItIsHeld = false;
        bool hasDoubtedParameters = false;
    };

    Task<> deepen(std::shared_ptr<Batch> batch, std::shared_ptr<Examination> examination, Depth depth);
    Task<> compute(const Batch& batch, os::Job job);
    Task<> replan(std::shared_ptr<Batch> batch, std::shared_ptr<Examination> examination, bool isHeld);
    [[nodiscard]] bool wantsRefresh(const Plan& plan, bool isHeld) const;
    [[nodiscard]] std::optional<std::size_t> endOfPrelude(const Batch& batch, const Plan& plan) const;
    Task<> settleDoubts(Batch& batch);
    Task<> recheckNames(const classify::Context& context);
    Task<> learnSearchPath(Examination& examination);

    Link& m_link;
    std::shared_ptr<Names> m_names;
    CatalogView& m_catalog;
    Transaction& m_transaction;
    Runner& m_runner;
};

} // namespace countersign::session
