#include "ui/desktop/Instance.h"

#include <QCryptographicHash>
#include <QDBusConnection>
#include <QDBusMessage>

namespace countersign::ui {
namespace {

constexpr const char* consolePath = "/org/countersign/Console";
constexpr int summonsPatienceMs = 10'000;

} // namespace

QString instanceName(const std::filesystem::path& socket)
{
    std::error_code error;
    const auto absolute = std::filesystem::absolute(socket);
    const auto resolved = std::filesystem::weakly_canonical(absolute, error);
    const QByteArray path((error ? absolute : resolved).c_str());
    return QString::fromLatin1(QCryptographicHash::hash(path, QCryptographicHash::Sha256).toHex().left(16));
}

Instance::Instance(const std::filesystem::path& socket)
    : m_service("org.countersign.Console.s" + instanceName(socket))
{
    QDBusConnection bus = QDBusConnection::sessionBus();
    if (bus.isConnected()) {
        bus.registerObject(consolePath, this, QDBusConnection::ExportAllSlots);
        m_isFirst = bus.registerService(m_service);
    }
}

Instance::~Instance()
{
    QDBusConnection bus = QDBusConnection::sessionBus();
    if (m_isFirst && bus.isConnected()) {
        bus.unregisterService(m_service);
    }
}

bool Instance::summonFirst() const
{
    const auto call = QDBusMessage::createMethodCall(m_service, consolePath, "org.countersign.Console", "Show");
    return QDBusConnection::sessionBus().call(call, QDBus::Block, summonsPatienceMs).type() ==
           QDBusMessage::ReplyMessage;
}

void Instance::Show()
{
    emit summoned();
}

} // namespace countersign::ui
