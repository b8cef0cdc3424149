#include "ui/review/RequestPane.h"

#include "report/Headline.h"
#include "ui/review/ReviewView.h"
#include "ui/style/Placeholder.h"
#include "ui/style/Wording.h"

namespace countersign::ui {
namespace {

Notice noticeWithoutReview(const model::RequestSummary& summary)
{
    const QString statement = toQt(report::title(summary)) + "\n\n";
    if (summary.state == model::RequestState::Reviewing) {
        return {"Reviewing…", statement + "The gate is working out what this would change. Nothing runs meanwhile, "
                                          "and the review appears here when it is done."};
    }
    return {"No review", statement + "This request ended before its review did, so it was never run."};
}

} // namespace

RequestPane::RequestPane(GateLink& link)
    : m_link(link)
    , m_placeholder(named("requestNotice", new Placeholder))
{
    addWidget(m_placeholder);
    connect(&link, &GateLink::changed, this, [this](const model::RequestSummary& summary) {
        if (summary.id == m_id) {
            fetch();
        }
    });
}

void RequestPane::open(const model::RequestId& id)
{
    if (id == m_id) {
        return;
    }
    m_id = id;
    m_record.reset();
    showNotice({});
    emit changed();
    if (!id.empty()) {
        fetch();
    }
}

bool RequestPane::hasShownAllSql() const
{
    return m_review != nullptr && m_review->hasShownAllSql();
}

void RequestPane::fetch()
{
    m_link.call(control::GetRequest{m_id}, this, [this, id = m_id](const control::ReplyBody& reply) {
        if (id != m_id) {
            return;
        }
        if (const auto* record = std::get_if<model::RequestRecord>(&reply)) {
            receive(*record);
        } else {
            m_record.reset();
            showNotice({"The request could not be fetched", failureText(reply) + "\nThe gate's log may say more."});
        }
        emit changed();
    });
}

void RequestPane::receive(model::RequestRecord record)
{
    std::optional<std::string> bytes = std::exchange(record.document, std::nullopt);
    m_record = std::move(record);
    if (!bytes) {
        showNotice(noticeWithoutReview(m_record->summary));
    } else if (!m_document || m_document->bytes() != *bytes) {
        try {
            showReview(std::make_shared<const Document>(m_id, std::move(*bytes)));
        } catch (const model::FormatError& error) {
            showNotice({"This console cannot read the request",
                        visibleMessage(error.what()) +
                            "\nIt signs nothing that it cannot show. Use a console of the same version as the gate."});
        }
    }
}

void RequestPane::showReview(std::shared_ptr<const Document> document)
{
    delete std::exchange(m_review, new ReviewView(*document));
    m_document = std::move(document);
    connect(m_review, &ReviewView::allSqlShown, this, &RequestPane::changed);
    setCurrentIndex(addWidget(m_review));
}

void RequestPane::showNotice(const Notice& notice)
{
    delete std::exchange(m_review, nullptr);
    m_document.reset();
    m_placeholder->setNotice(notice);
}

} // namespace countersign::ui
