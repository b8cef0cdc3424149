#include "session/Drafter.h"

#include "catalog/Snapshot.h"
#include "review/Standing.h"
#include "session/Claims.h"
#include "session/Errors.h"
#include "signing/Digest.h"

namespace countersign::session {
namespace {

constexpr std::size_t mostCustomSettings = 1000;

std::string objectsFingerprintOf(const Examination& examination)
{
    return signing::sha256Hex(review::identifyObjects(examination.plan.statements, examination.context));
}

} // namespace

Drafter::Drafter(Link& link, Transaction& transaction, const CatalogView& catalog, const Journal& journal)
    : m_link(link)
    , m_transaction(transaction)
    , m_catalog(catalog)
    , m_journal(journal)
{
}

void Drafter::noteSetting(const std::string& name)
{
    if (name.find('.') != std::string::npos && m_customSettings.size() < mostCustomSettings) {
        m_customSettings.insert(name);
    }
}

Task<std::shared_ptr<Draft>> Drafter::draft(std::shared_ptr<const Batch> batch,
                                            std::shared_ptr<const Examination> examination)
{
    // A block that has only described statements holds their locks for nothing.
    m_transaction.leaveUnusedBlock();
    const auto& host = m_link.host();
    const auto drafted = std::make_shared<Draft>();
    const auto& plan = examination->plan;
    auto& request = drafted->subject->request;
    request.agent = host.terms().agent;
    request.target = host.terms().target;
    request.target.searchPath = examination->searchPath->named;
    request.statementClass = plan.statementClass;
    request.runsAlone = plan.runsAlone && !m_transaction.isInBlock();
    if (m_transaction.isInBlock()) {
        request.transaction = m_journal.written();
    }
    drafted->subject->context = examination->context;

    LoanJob complete = [drafted, batch, examination, first = batch->next, custom = m_customSettings,
                        redact = host.redactor()](Loan& backend) {
        auto& subject = *drafted->subject;
        drafted->facts = askFacts(backend, custom);
        subject.request.target.role = drafted->facts.role;
        subject.request.target.database = drafted->facts.database;
        subject.request.settings = drafted->facts.settings;
        subject.request.statements = examination->plan.statements;
        subject.request.schemaFingerprint = examination->context.snapshot->fingerprint();
        subject.request.objectsFingerprint = objectsFingerprintOf(*examination);

        const auto steps = std::span(batch->steps).subspan(first, examination->plan.end - first);
        subject.request.claims = claimsOf(steps, redact);

        ValueInquiry values(backend, examination->context, batch->encoding, redact);
        auto shown = subject.request.statements.begin();
        for (const auto& step : steps) {
            if (step.startsStatement) {
                subject.statements.push_back(values.complete(step, *shown++));
            }
        }
    };
    co_await m_link.probe(m_transaction.isInBlock(), Lane::Probing, std::move(complete));
    co_return drafted;
}

Task<> Drafter::startReview(SubjectPointer subject, std::function<void(model::Evidence)> done)
{
    if (m_transaction.isInBlock() || m_catalog.isOwn()) {
        LoanJob review = m_link.host().reviewer(std::move(subject), std::move(done));
        co_await m_link.probe(m_transaction.isInBlock(), Lane::Reviewing, std::move(review));
    } else {
        m_link.host().review(std::move(subject), std::move(done));
    }
}

Task<model::Request> Drafter::draftAndReview(std::shared_ptr<const Batch> batch,
                                             std::shared_ptr<const Examination> examination)
{
    const auto drafted = co_await draft(std::move(batch), std::move(examination));
    Awaited<model::Evidence> evidence;
    auto provide = evidence.provider(m_link.host().executor());
    co_await startReview(drafted->subject, std::move(provide));
    co_await m_link.readyOrInterrupted(evidence);
    m_link.checkContinuing();
    // With its evidence given, the review no longer reads the subject.
    drafted->subject->request.evidence = evidence.take();
    co_return std::move(drafted->subject->request);
}

Task<wire::Parameters> Drafter::changedSettings()
{
    const auto settings = std::make_shared<wire::Parameters>();
    LoanJob ask = [settings, custom = m_customSettings](Loan& backend) {
        *settings = askChangedSettings(backend, custom);
    };
    co_await m_link.probe(false, Lane::Probing, std::move(ask));
    if (m_transaction.clientDefault() == "on") {
        settings->emplace_back("default_transaction_read_only", "on");
    }
    co_return *settings;
}

Task<std::string> Drafter::rulesDigest()
{
    const auto digest = std::make_shared<std::string>();
    if (const auto& file = m_link.host().terms().accessRules; !file.empty()) {
        os::Job read = [digest, file] { *digest = review::rulesAt(file).sha256; };
        co_await m_link.offload(Lane::Probing, std::move(read));
    }
    co_return *digest;
}

bool hasSchemaOf(const Examination& examination, const model::Request& approved)
{
    return examination.context.snapshot->fingerprint() == approved.schemaFingerprint &&
           objectsFingerprintOf(examination) == approved.objectsFingerprint;
}

void checkSecondReview(const model::Request& approved, const model::Request& fresh, bool hasSameSchema)
{
    if (const auto difference = review::firstDifference(approved, fresh)) {
        throw errors::Abort{
            errors::noLongerStands(approved.id, hasSameSchema ? "the rules file" : "the schema", *difference)};
    }
}

} // namespace countersign::session
