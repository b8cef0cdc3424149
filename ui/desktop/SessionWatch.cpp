#include "ui/desktop/SessionWatch.h"

#include "ui/desktop/Bus.h"

namespace countersign::ui {
namespace {

constexpr BusObject loginManager{"org.freedesktop.login1", "/org/freedesktop/login1", "org.freedesktop.login1.Manager"};

} // namespace

SessionWatch::SessionWatch()
{
    for (const char* desktop : {"freedesktop", "gnome", "cinnamon", "mate", "xfce"}) {
        QDBusConnection::sessionBus().connect({}, {}, QString("org.%1.ScreenSaver").arg(desktop), "ActiveChanged", this,
                                              SLOT(followScreenSaver(bool)));
    }
    QDBusConnection system = QDBusConnection::systemBus();
    system.connect({}, {}, "org.freedesktop.login1.Session", "Lock", this, SIGNAL(operatorLeft()));
    system.connect({}, {}, loginManager.interface, "PrepareForSleep", this, SLOT(followSleep(bool)));
    delaySleep();
}

void SessionWatch::followScreenSaver(bool isActive)
{
    if (isActive) {
        emit operatorLeft();
    }
}

void SessionWatch::followSleep(bool isStarting)
{
    if (isStarting) {
        emit operatorLeft();
        m_sleepDelay = {};
    } else {
        delaySleep();
    }
}

/// Otherwise the machine could hibernate with the key still in memory.
void SessionWatch::delaySleep()
{
    callOnBus(QDBusConnection::systemBus(),
              loginManager.method("Inhibit", {"sleep", "Countersign", "Locking the signing key", "delay"}), this,
              [this](const QVariant& delay) { m_sleepDelay = delay.value<QDBusUnixFileDescriptor>(); });
}

} // namespace countersign::ui
