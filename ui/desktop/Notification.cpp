#include "ui/desktop/Notification.h"

#include "ui/desktop/Bus.h"

#include <QDBusServiceWatcher>

#include <utility>

namespace countersign::ui {
namespace {

constexpr BusObject notificationService{"org.freedesktop.Notifications", "/org/freedesktop/Notifications",
                                        "org.freedesktop.Notifications"};
constexpr int neverExpires = 0;
constexpr int partingPatienceMs = 500;

} // namespace

Notification::Notification()
{
    const QDBusConnection bus = QDBusConnection::sessionBus();
    notificationService.listen(bus, "ActionInvoked", this, SLOT(followAction(uint)));
    notificationService.listen(bus, "NotificationClosed", this, SLOT(followClosing(uint)));
    // The service's successor would give the same id to another program's notification.
    connect(
        new QDBusServiceWatcher(notificationService.service, bus, QDBusServiceWatcher::WatchForUnregistration, this),
        &QDBusServiceWatcher::serviceUnregistered, this, &Notification::forget);
}

Notification::~Notification()
{
    if (m_id != 0) {
        QDBusConnection::sessionBus().call(notificationService.method("CloseNotification", {m_id}), QDBus::Block,
                                           partingPatienceMs);
    }
}

void Notification::show(const Content& content)
{
    m_wanted = content;
    reconcile();
}

void Notification::withdraw()
{
    m_wanted.reset();
    reconcile();
}

void Notification::reconcile()
{
    if (m_isAwaitingId || m_wanted == m_sent) {
        return;
    }
    m_sent = m_wanted;
    const QDBusConnection bus = QDBusConnection::sessionBus();
    if (!m_wanted) {
        if (m_id != 0) {
            bus.send(notificationService.method("CloseNotification", {std::exchange(m_id, 0U)}));
        }
        return;
    }
    m_isAwaitingId = true;
    const QVariantList arguments{"Countersign",
                                 m_id,
                                 "dialog-question",
                                 m_wanted->title,
                                 m_wanted->body.toHtmlEscaped(),
                                 QStringList{"default", "Review"},
                                 QVariantMap(),
                                 neverExpires};
    callOnBus(bus, notificationService.method("Notify", arguments), this, [this](const QVariant& id) {
        m_isAwaitingId = false;
        m_id = id.toUInt();
        reconcile();
    });
}

void Notification::followAction(uint id)
{
    if (id == m_id) {
        emit activated();
    }
}

void Notification::followClosing(uint id)
{
    if (id == m_id) {
        forget();
    }
}

void Notification::forget()
{
    m_id = 0;
    m_wanted.reset();
    m_sent.reset();
    emit dismissed();
}

} // namespace countersign::ui
