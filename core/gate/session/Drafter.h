#pragma once

#include "session/Examiner.h"
#include "wire/Startup.h"

namespace countersign::session {

struct Draft {
    std::shared_ptr<review::Subject> subject = std::make_shared<review::Subject>();
    SessionFacts facts;
};

/// Turns an examined unit into a request, and has it reviewed where the session's own objects and rows can be seen.
/// Each of these throws errors::Abort if the unit is interrupted.
class Drafter {
public:
    Drafter(Link& link, Transaction& transaction, const CatalogView& catalog, const Journal& journal);

    /// pg_settings does not list custom settings, so their names are gathered as they go by.
    void noteSetting(const std::string& name);

    Task<std::shared_ptr<Draft>> draft(std::shared_ptr<const Batch> batch,
                                       std::shared_ptr<const Examination> examination);

    /// Waits only while the client's own backend is in use. Any thread may call `done`.
    Task<> startReview(SubjectPointer subject, std::function<void(model::Evidence)> done);

    /// The whole request, for a review that no approver is to see.
    Task<model::Request> draftAndReview(std::shared_ptr<const Batch> batch,
                                        std::shared_ptr<const Examination> examination);

    /// What the client has set since it logged in, its role and search path included. Only outside a transaction.
    Task<wire::Parameters> changedSettings();

    /// Of the target's rules file as it now is.
    Task<std::string> rulesDigest();

private:
    Link& m_link;
    Transaction& m_transaction;
    const CatalogView& m_catalog;
    const Journal& m_journal;
    std::set<std::string> m_customSettings;
};

/// Whether the unit was examined under the schema that the request was reviewed under, and names the same objects.
bool hasSchemaOf(const Examination& examination, const model::Request& approved);

/// Throws errors::Abort unless a second review found what was approved. It was called for by a change of the schema,
/// or else of the rules.
void checkSecondReview(const model::Request& approved, const model::Request& fresh, bool hasSameSchema);

} // namespace countersign::session
