#pragma once

#include "os/Process.h"
#include "os/TemporaryDirectory.h"

namespace countersign::test {

/// A private session bus with a home folder of its own and, unless asked otherwise, a real unlocked gnome-keyring.
class Keyring {
public:
    enum class Service { Running, Absent };

    explicit Keyring(Service service = Service::Running);

    /// Points this process and its children at a keyring that lasts until the process ends, since a process cannot
    /// leave its session bus. Call it before anything uses D-Bus.
    static Keyring& forThisProcess(Service service = Service::Running);

    /// For os::Command::environment.
    [[nodiscard]] std::map<std::string, std::optional<std::string>> environment() const;

    [[nodiscard]] std::filesystem::path home() const { return m_folder.path() / "home"; }

    /// Starts the keyring's daemon, or stops it so that there is no keychain. What it stores survives, but
    /// libsecret's session does not: a process that has used the daemon cannot use its successor.
    void start();
    void stop();

    /// Leaves a running keyring that holds nothing, without restarting it.
    void reset();

private:
    [[nodiscard]] std::filesystem::path runtimeFolder() const { return m_folder.path() / "run"; }
    std::string collectionProperty(const std::string& name) const;
    std::string callService(std::vector<std::string> call) const;

    os::TemporaryDirectory m_folder{"countersign-keyring"};
    std::optional<os::Process> m_bus;
    std::optional<os::Process> m_daemon;
};

} // namespace countersign::test
