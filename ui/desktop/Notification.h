#pragma once

#include <QObject>

#include <optional>

namespace countersign::ui {

/// One desktop notification, changed in place. With no notification service it does nothing.
class Notification : public QObject {
    Q_OBJECT

public:
    struct Content {
        /// The console's own words, since services disagree on whether a title is markup.
        QString title;
        /// Plain text.
        QString body;

        bool operator==(const Content&) const = default;
    };

    Notification();
    ~Notification() override;

    void show(const Content& content);
    void withdraw();

signals:
    void activated();
    /// By the operator or the service, and not by `withdraw`.
    void dismissed();

private slots:
    void followAction(uint id);
    void followClosing(uint id);

private:
    void reconcile();
    void forget();

    std::optional<Content> m_wanted;
    std::optional<Content> m_sent;
    /// The service's, or zero. Nothing more is sent while a reply that brings it is awaited.
    uint m_id = 0;
    bool m_isAwaitingId = false;
};

} // namespace countersign::ui
