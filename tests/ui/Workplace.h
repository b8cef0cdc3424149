#pragma once

#include "Scene.h"
#include "ui/desktop/Desktop.h"

#include <QDBusConnection>
#include <QDBusConnectionInterface>

namespace countersign::test {

/// A console that is joined to the tests' private desktop.
struct Workplace {
    ScriptedGate gate;
    Console console;
    ui::Settings settings;
    ui::Autostart autostart{"/opt/countersign-console", gate.socket()};
    ui::Desktop desktop{console.window(), console.link(), console.keys(), settings, autostart};

    enum class Key { Demo, Keychain };

    explicit Workplace(const std::optional<QString>& settingsFile = std::nullopt, Key key = Key::Demo)
        : console(gate.socket(), key == Key::Demo ? std::optional(gate.key()) : std::nullopt)
        , settings(settingsFile)
    {
        waitUntil("the connection", [this] { return console.link().gate().has_value(); });
    }

    void activate()
    {
        console.window().activateWindow();
        waitUntil("the focus", [this] { return console.window().isActiveWindow(); });
    }

    /// Presses keys in the main window.
    void press(const QKeySequence& keys)
    {
        activate();
        QTest::keySequence(&console.window(), keys);
    }
};

inline bool isOnBus(const QString& service)
{
    return QDBusConnection::sessionBus().interface()->isServiceRegistered(service);
}

} // namespace countersign::test
