#pragma once

#include "ui/link/Document.h"
#include "ui/link/GateLink.h"

#include <QStackedWidget>

namespace countersign::ui {

class Placeholder;
class ReviewView;
struct Notice;

/// Fetches one request, shows its review or says why it cannot, and follows its changes.
class RequestPane : public QStackedWidget {
    Q_OBJECT

public:
    explicit RequestPane(GateLink& link);

    /// An empty id opens nothing.
    void open(const model::RequestId& id);

    /// Absent until the gate has answered. Its bytes have moved to `document`.
    const std::optional<model::RequestRecord>& record() const { return m_record; }

    /// What is on the screen; null while there is no review.
    const std::shared_ptr<const Document>& document() const { return m_document; }

    bool hasShownAllSql() const;

signals:
    /// The result of any of the above has changed.
    void changed();

private:
    void fetch();
    void receive(model::RequestRecord record);
    void showReview(std::shared_ptr<const Document> document);
    void showNotice(const Notice& notice);

    GateLink& m_link;
    Placeholder* m_placeholder;
    ReviewView* m_review = nullptr;
    model::RequestId m_id;
    std::optional<model::RequestRecord> m_record;
    std::shared_ptr<const Document> m_document;
};

} // namespace countersign::ui
