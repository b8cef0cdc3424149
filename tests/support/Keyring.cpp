#include "support/Keyring.h"

#include "os/Files.h"

#include <QStringList>

#include <cstdlib>

namespace countersign::test {
namespace {

/// It names no folder of services, so the bus never starts a keyring of its own accord.
constexpr std::string_view busConfiguration = R"(<busconfig>
  <type>session</type>
  <listen>unix:tmpdir=/tmp</listen>
  <policy context="default">
    <allow send_destination="*"/>
    <allow receive_sender="*"/>
    <allow own="*"/>
  </policy>
</busconfig>)";

void awaitDaemon(os::Process& daemon, const std::string& name, const std::function<bool()>& isReady)
{
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
    while (!isReady()) {
        if (daemon.waitFor(std::chrono::milliseconds(20)) || std::chrono::steady_clock::now() > deadline) {
            throw std::runtime_error(name + " did not start: " + daemon.errors());
        }
    }
}

} // namespace

Keyring::Keyring(Service service)
{
    for (const auto& folder : {home(), runtimeFolder()}) {
        std::filesystem::create_directory(folder, m_folder.path());
    }
    const std::string configuration = m_folder.path() / "bus.conf";
    os::writeFile(configuration, busConfiguration);
    m_bus.emplace(os::Command{
        .program = "dbus-daemon",
        .arguments = {"--nofork", "--print-address", "--config-file=" + configuration,
                      "--address=" + *environment().at("DBUS_SESSION_BUS_ADDRESS")},
    });
    awaitDaemon(*m_bus, "dbus-daemon", [this] { return !m_bus->output().empty(); });
    if (service == Service::Running) {
        start();
    }
}

Keyring& Keyring::forThisProcess(Service service)
{
    static Keyring keyring(Service::Absent);
    for (const auto& [name, value] : keyring.environment()) {
        if (value) {
            ::setenv(name.c_str(), value->c_str(), 1);
        } else {
            ::unsetenv(name.c_str());
        }
    }
    if (service == Service::Running) {
        keyring.start();
    } else {
        keyring.stop();
    }
    return keyring;
}

std::map<std::string, std::optional<std::string>> Keyring::environment() const
{
    return {
        {"DBUS_SESSION_BUS_ADDRESS", "unix:path=" + (runtimeFolder() / "bus").string()},
        {"HOME", home()},
        {"XDG_RUNTIME_DIR", runtimeFolder()},
        {"XDG_CURRENT_DESKTOP", "GNOME"},
        {"XDG_CACHE_HOME", std::nullopt},
        {"XDG_CONFIG_HOME", std::nullopt},
        {"XDG_DATA_HOME", std::nullopt},
        {"GNOME_KEYRING_CONTROL", std::nullopt},
    };
}

void Keyring::start()
{
    if (m_daemon) {
        return;
    }
    // Debian 13's daemon now and then aborts on being asked for a property by a client that it does not know yet.
    for (int attemptsLeft = 2;; --attemptsLeft) {
        m_daemon.emplace(os::Command{
            .program = "gnome-keyring-daemon",
            .arguments = {"--foreground", "--unlock", "--components=secrets"},
            .environment = environment(),
            .input = "login password",
        });
        try {
            awaitDaemon(*m_daemon, "gnome-keyring-daemon",
                        [this] { return collectionProperty("Locked").ends_with("false\n"); });
            return;
        } catch (const std::runtime_error&) {
            if (attemptsLeft == 0) {
                throw;
            }
        }
    }
}

void Keyring::stop()
{
    m_daemon.reset();
}

void Keyring::reset()
{
    start();
    const QStringList parts = QString::fromStdString(collectionProperty("Items")).split('"');
    for (qsizetype quoted = 1; quoted < parts.size(); quoted += 2) {
        callService({parts[quoted].toStdString(), "org.freedesktop.Secret.Item.Delete"});
    }
}

std::string Keyring::collectionProperty(const std::string& name) const
{
    return callService({"/org/freedesktop/secrets/aliases/default", "org.freedesktop.DBus.Properties.Get",
                        "string:org.freedesktop.Secret.Collection", "string:" + name});
}

std::string Keyring::callService(std::vector<std::string> call) const
{
    call.insert(call.begin(), {"--session", "--print-reply", "--dest=org.freedesktop.secrets"});
    return os::run({.program = "dbus-send", .arguments = std::move(call), .environment = environment()}).output;
}

} // namespace countersign::test
