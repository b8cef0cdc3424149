#pragma once

#include "signing/Approvers.h"
#include "signing/SealedKey.h"

#include <QObject>
#include <QTimer>

#include <functional>

namespace countersign::ui {

/// The operator's key: sealed in the keychain, and unsealed only in memory and only for a while.
class KeyHolder : public QObject {
    Q_OBJECT

public:
    enum class State { Loading, Unavailable, Missing, Creating, Locked, Unlocked, Demo };

    static constexpr std::chrono::minutes defaultIdleLimit{5};

    /// With a demo key, the keychain is never opened.
    explicit KeyHolder(std::optional<signing::SigningKey> demoKey = std::nullopt);

    State state() const { return m_state; }

    /// What last went wrong with the keychain, and what to do about it.
    const QString& problem() const { return m_problem; }

    std::optional<signing::PublicKey> publicKey() const;

    /// Present while unlocked, and for a demo key.
    const std::optional<signing::SigningKey>& signingKey() const { return m_unsealed; }

    /// The name under which the key may decide now, if any.
    std::optional<std::string> nameAmong(const signing::Approvers& approvers) const;

    /// The key locks itself once the console has had no key press, click or scroll for this long.
    std::chrono::milliseconds idleLimit() const { return m_lockTimer.intervalAsDuration(); }
    void setIdleLimit(std::chrono::milliseconds limit);

    /// These return at once, and `changed` follows.
    void load();
    void create(const QString& passphrase);
    void lock();

    /// Takes those whom the gate now enrols. If the key is not among them, another program may have rotated it, so the
    /// keychain is read again.
    void follow(const signing::Approvers& approvers);

    /// Unlocks the key that the keychain holds now. `done` gets nothing once it is unlocked, or else why it is not,
    /// unless `context` is destroyed first.
    void unlock(const QString& passphrase, QObject* context, std::function<void(std::optional<QString>)> done);

signals:
    void changed();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    using Unlocked = std::function<void(std::optional<QString>)>;

    void store(const signing::SealedKey& sealed);
    void unseal(const signing::SealedKey& sealed, const QString& passphrase, const Unlocked& done);
    void lookForRotation();
    void adopt(const signing::SealedKey& sealed);
    bool hasSealedKey() const { return m_state == State::Locked || m_state == State::Unlocked; }
    void enter(State state, const QString& problem = {});

    State m_state = State::Loading;
    QString m_problem;
    std::optional<signing::SealedKey> m_sealed;
    std::optional<signing::SigningKey> m_unsealed;
    signing::Approvers m_approvers;
    QTimer m_lockTimer;
    QTimer m_nextLook;
    /// Unsealing takes a while, and a lock that comes meanwhile must win.
    unsigned m_locks = 0;
};

} // namespace countersign::ui
