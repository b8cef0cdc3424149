#include "doctor/credentials/Supabase.h"
#include "hosting/Identity.h"

#include <QDBusArgument>
#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusMetaType>
#include <QDBusVariant>
#include <QScopeGuard>

#include <algorithm>

namespace countersign::doctor {
namespace {

using Attributes = QMap<QString, QString>;

constexpr const char* secretService = "org.freedesktop.secrets";
constexpr int keychainPatience = 5000;

/// Starting a keychain could put a prompt on the screen.
QDBusMessage callOn(const QDBusConnection& bus, QDBusMessage call, const QVariantList& arguments)
{
    call.setArguments(arguments);
    call.setAutoStartService(false);
    return bus.call(call, QDBus::Block, keychainPatience);
}

bool hasNoKeychain(const QDBusConnection& bus)
{
    return std::ranges::all_of(std::array{"ListNames", "ListActivatableNames"}, [&](const char* method) {
        const QDBusMessage names = callOn(
            bus, QDBusMessage::createMethodCall("org.freedesktop.DBus", "/", "org.freedesktop.DBus", method), {});
        return names.type() == QDBusMessage::ReplyMessage &&
               !names.arguments().value(0).toStringList().contains(secretService);
    });
}

/// The CLI files a project's password under its ref, and the token under any other name.
SupabaseAccess accessInItem(const QDBusConnection& bus, const QDBusObjectPath& item)
{
    const QDBusMessage property = callOn(
        bus, QDBusMessage::createMethodCall(secretService, item.path(), "org.freedesktop.DBus.Properties", "Get"),
        {"org.freedesktop.Secret.Item", "Attributes"});
    const auto attributes = qdbus_cast<Attributes>(property.arguments().value(0).value<QDBusVariant>().variant());
    const std::string name = attributes.value("username").toStdString();
    return hosting::isProjectRef(name) ? SupabaseAccess{SupabaseAccess::Kind::DatabasePassword, {name}}
                                       : SupabaseAccess();
}

std::string busAddressIn(const Surroundings& surroundings)
{
    const std::string stated = surroundings.variable("DBUS_SESSION_BUS_ADDRESS");
    const std::string folder = surroundings.variable("XDG_RUNTIME_DIR");
    std::error_code ignored;
    const bool hasUsual = !folder.empty() && std::filesystem::exists(folder + "/bus", ignored);
    return stated.empty() && hasUsual ? "unix:path=" + folder + "/bus" : stated;
}

} // namespace

std::optional<std::vector<SupabaseAccess>> supabaseAccessInKeychain(const Surroundings& surroundings)
{
    std::vector<SupabaseAccess> found;
    const std::string address = busAddressIn(surroundings);
    if (address.empty()) {
        return found;
    }
    const QString connectionName = "doctor";
    const auto closing = qScopeGuard([&] { QDBusConnection::disconnectFromBus(connectionName); });
    const QDBusConnection bus = QDBusConnection::connectToBus(QString::fromStdString(address), connectionName);
    if (hasNoKeychain(bus)) {
        return found;
    }
    qDBusRegisterMetaType<Attributes>();
    const QDBusMessage items = callOn(bus,
                                      QDBusMessage::createMethodCall(secretService, "/org/freedesktop/secrets",
                                                                     "org.freedesktop.Secret.Service", "SearchItems"),
                                      {QVariant::fromValue(Attributes{{"service", "Supabase CLI"}})});
    if (items.type() != QDBusMessage::ReplyMessage) {
        return std::nullopt;
    }
    // The unlocked ones, then the locked.
    for (const QVariant& list : items.arguments()) {
        for (const QDBusObjectPath& item : qdbus_cast<QList<QDBusObjectPath>>(list)) {
            found.push_back(accessInItem(bus, item));
        }
    }
    return found;
}

} // namespace countersign::doctor
