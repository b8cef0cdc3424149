#include "ui/review/RequestPane.h"

#include "report/Headline.h"
#include "ui/review/ReviewView.h"
#include "ui/style/Placeholder.h"
#include "ui/style/Wording.h"
#include "ui/work/OffThread.h"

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

/// Smaller requests are read so quickly that a notice would only flicker.
constexpr std::size_t leastBytesWorthANotice = 200'000;

struct Reading {
    std::shared_ptr<const Document> document;
    std::shared_ptr<Review> review;
};

Reading readingOf(const model::RequestId& id, const std::string& bytes)
{
    const auto document = std::make_shared<const Document>(id, bytes);
    return {document, std::make_shared<Review>(*document)};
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

RequestPane::~RequestPane()
{
    // It must go before its document does.
    delete m_review;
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

const std::optional<model::RequestRecord>& RequestPane::record() const
{
    static const std::optional<model::RequestRecord> none;
    return m_reading ? none : m_record;
}

QString RequestPane::unseenSql() const
{
    return m_review == nullptr ? QString() : m_review->unseenSql();
}

void RequestPane::revealUnseenSql()
{
    if (m_review != nullptr) {
        m_review->revealUnseenSql();
    }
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
    } else if (m_reading ? *m_reading != *bytes : !m_document || m_document->bytes() != *bytes) {
        read(std::move(*bytes));
    }
}

void RequestPane::read(std::string bytes)
{
    showNotice(bytes.size() < leastBytesWorthANotice
                   ? Notice()
                   : Notice{"Reading a large request…", "Its review appears here in a moment."});
    m_reading = std::make_shared<const std::string>(std::move(bytes));
    runOffThread(
        this, [id = m_id, asked = m_reading] { return readingOf(id, *asked); },
        [this, asked = m_reading](const Reading& reading) {
            if (asked == m_reading) {
                showReview(reading.document, std::move(*reading.review));
                emit changed();
            }
        },
        [this, asked = m_reading](const QString& problem) {
            if (asked == m_reading) {
                showNotice(
                    {"This console cannot read the request",
                     problem +
                         "\nIt signs nothing that it cannot show. Use a console of the same version as the gate."});
                emit changed();
            }
        });
}

void RequestPane::showReview(std::shared_ptr<const Document> document, Review review)
{
    m_reading.reset();
    m_document = std::move(document);
    m_review = new ReviewView(*m_document, std::move(review));
    connect(m_review, &ReviewView::moreSqlShown, this, &RequestPane::changed);
    setCurrentIndex(addWidget(m_review));
}

void RequestPane::showNotice(const Notice& notice)
{
    delete std::exchange(m_review, nullptr);
    m_document.reset();
    m_reading.reset();
    m_placeholder->setNotice(notice);
}

} // namespace countersign::ui
