#pragma once

#include <QDBusUnixFileDescriptor>
#include <QObject>

namespace countersign::ui {

/// Tells when the screen locks or the machine goes to sleep. It believes any sender and any session, since all that
/// a false signal can do is lock the key.
class SessionWatch : public QObject {
    Q_OBJECT

public:
    SessionWatch();

signals:
    /// Sleep waits until the receivers have returned.
    void operatorLeft();

private slots:
    void followScreenSaver(bool isActive);
    void followSleep(bool isStarting);

private:
    void delaySleep();

    QDBusUnixFileDescriptor m_sleepDelay;
};

} // namespace countersign::ui
