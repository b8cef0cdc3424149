#pragma once

#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusPendingCallWatcher>

namespace countersign::ui {

/// An object of another program's on D-Bus. Unlike QDBusInterface, it never waits for that program.
struct BusObject {
    const char* service;
    const char* path;
    const char* interface;

    QDBusMessage method(const char* name, const QVariantList& arguments) const
    {
        QDBusMessage message = QDBusMessage::createMethodCall(service, path, interface, name);
        message.setArguments(arguments);
        return message;
    }

    void listen(QDBusConnection bus, const char* signal, QObject* receiver, const char* slot) const
    {
        bus.connect(service, path, interface, signal, receiver, slot);
    }
};

/// `handler` gets the first value of the reply, or an invalid one after an error, unless `context` is destroyed first.
template <typename Handler>
void callOnBus(const QDBusConnection& bus, const QDBusMessage& call, QObject* context, Handler handler)
{
    if (!bus.isConnected()) {
        QMetaObject::invokeMethod(
            context, [handler] { handler(QVariant()); }, Qt::QueuedConnection);
        return;
    }
    auto* watcher = new QDBusPendingCallWatcher(bus.asyncCall(call), context);
    QObject::connect(watcher, &QDBusPendingCallWatcher::finished, context, [watcher, handler] {
        handler(watcher->isError() ? QVariant() : watcher->reply().arguments().value(0));
        watcher->deleteLater();
    });
}

} // namespace countersign::ui
