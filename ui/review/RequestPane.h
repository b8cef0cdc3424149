#pragma once

#include "ui/link/Document.h"
#include "ui/link/GateLink.h"

#include <QStackedWidget>

namespace countersign::ui {

class Placeholder;
class ReviewView;
struct Notice;
struct Review;

/// Fetches one request, shows its review or says why it cannot, and follows its changes.
class RequestPane : public QStackedWidget {
    Q_OBJECT

public:
    explicit RequestPane(GateLink& link);
    ~RequestPane() override;

    /// An empty id opens nothing.
    void open(const model::RequestId& id);

    /// Absent until the gate has answered and its bytes have been read. They have moved to `document`.
    const std::optional<model::RequestRecord>& record() const;

    /// What is on the screen; null while there is no review.
    const std::shared_ptr<const Document>& document() const { return m_document; }

    /// As in ReviewView, while there is a review.
    QString unseenSql() const;
    void revealUnseenSql();

signals:
    /// The result of any of the above has changed.
    void changed();

private:
    void fetch();
    void receive(model::RequestRecord record);
    void read(std::string bytes);
    void showReview(std::shared_ptr<const Document> document, Review review);
    void showNotice(const Notice& notice);

    GateLink& m_link;
    Placeholder* m_placeholder;
    ReviewView* m_review = nullptr;
    model::RequestId m_id;
    std::optional<model::RequestRecord> m_record;
    /// The bytes that another thread is reading. Any other result is stale when it comes.
    std::shared_ptr<const std::string> m_reading;
    std::shared_ptr<const Document> m_document;
};

} // namespace countersign::ui
