#pragma once

#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusVirtualObject>

#include <map>

namespace countersign::test {

/// Stands in for one of the desktop's services on the tests' private bus, over a connection of its own.
class BusService : public QDBusVirtualObject {
public:
    BusService(const QString& name, const QString& path)
        : m_bus(QDBusConnection::connectToBus(QDBusConnection::SessionBus, name))
        , m_path(path)
    {
        if (!m_bus.registerVirtualObject(path, this) || !m_bus.registerService(name)) {
            throw std::runtime_error("Cannot serve " + name.toStdString());
        }
    }

    ~BusService() override
    {
        m_bus.unregisterService(m_bus.name());
        m_bus.unregisterObject(m_path);
        QDBusConnection::disconnectFromBus(m_bus.name());
    }

    /// What each method returns.
    std::map<QString, QVariantList> answers;
    /// The arguments of each call of each method.
    std::map<QString, QList<QVariantList>> calls;

    void broadcast(const QString& interface, const QString& name, const QVariantList& arguments = {}) const
    {
        QDBusMessage message = QDBusMessage::createSignal(m_path, interface, name);
        message.setArguments(arguments);
        m_bus.send(message);
    }

    QString introspect(const QString& /*path*/) const override { return {}; }

    bool handleMessage(const QDBusMessage& message, const QDBusConnection& bus) override
    {
        calls[message.member()] << message.arguments();
        return bus.send(message.createReply(answers[message.member()]));
    }

private:
    QDBusConnection m_bus;
    QString m_path;
};

} // namespace countersign::test
