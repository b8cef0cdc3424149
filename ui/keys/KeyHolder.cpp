#include "ui/keys/KeyHolder.h"

#include "keychain/Keychain.h"
#include "ui/style/Wording.h"
#include "ui/work/OffThread.h"

#include <QCoreApplication>
#include <QPointer>

namespace countersign::ui {

KeyHolder::KeyHolder(std::optional<signing::SigningKey> demoKey)
    : m_unsealed(std::move(demoKey))
{
    m_lockTimer.setSingleShot(true);
    m_lockTimer.setInterval(defaultIdleLimit);
    QCoreApplication::instance()->installEventFilter(this);
    connect(&m_lockTimer, &QTimer::timeout, this, &KeyHolder::lock);
    if (m_unsealed) {
        m_state = State::Demo;
    } else {
        load();
    }
}

std::optional<signing::PublicKey> KeyHolder::publicKey() const
{
    if (m_unsealed) {
        return m_unsealed->publicKey();
    }
    return m_sealed ? std::optional(m_sealed->publicKey()) : std::nullopt;
}

std::optional<std::string> KeyHolder::nameAmong(const signing::Approvers& approvers) const
{
    for (const signing::Approver& approver : approvers) {
        if (approver.key == publicKey() && approver.isValidAt(os::now())) {
            return approver.name;
        }
    }
    return std::nullopt;
}

void KeyHolder::load()
{
    enter(State::Loading);
    keychain::loadKey(this, [this](const keychain::Lookup& lookup) {
        if (const auto* sealed = std::get_if<signing::SealedKey>(&lookup)) {
            m_sealed = *sealed;
            enter(State::Locked);
        } else if (const auto* failure = std::get_if<keychain::Failure>(&lookup)) {
            enter(State::Unavailable, toQt(failure->message));
        } else {
            enter(State::Missing);
        }
    });
}

void KeyHolder::create(const QString& passphrase)
{
    enter(State::Creating);
    runOffThread(
        this,
        [passphrase] { return signing::SealedKey::seal(signing::SigningKey::generate(), passphrase.toStdString()); },
        [this](const signing::SealedKey& sealed) { store(sealed); },
        [this](const QString& fault) { enter(State::Missing, fault); });
}

void KeyHolder::store(const signing::SealedKey& sealed)
{
    keychain::storeKey(sealed, this, [this, sealed](const std::optional<keychain::Failure>& failure) {
        if (failure) {
            enter(State::Unavailable, toQt(failure->message));
        } else {
            m_sealed = sealed;
            enter(State::Locked);
        }
    });
}

void KeyHolder::unlock(const QString& passphrase, QObject* context, std::function<void(std::optional<QString>)> done)
{
    const auto finish = [receiver = QPointer(context), done = std::move(done)](const std::optional<QString>& problem) {
        if (receiver) {
            done(problem);
        }
    };
    runOffThread(
        this, [sealed = m_sealed.value(), passphrase] { return sealed.unseal(passphrase.toStdString()); },
        [this, finish, locks = m_locks](const std::optional<signing::SigningKey>& key) {
            if (locks != m_locks) {
                finish("The key was locked meanwhile. Try again.");
                return;
            }
            if (!key) {
                finish("That is not this key's passphrase. Try again.");
                return;
            }
            m_unsealed = key;
            m_lockTimer.start();
            enter(State::Unlocked);
            finish(std::nullopt);
        },
        finish);
}

void KeyHolder::setIdleLimit(std::chrono::milliseconds limit)
{
    m_lockTimer.setInterval(limit);
    emit changed();
}

bool KeyHolder::eventFilter(QObject* /*watched*/, QEvent* event)
{
    const QEvent::Type type = event->type();
    if ((type == QEvent::KeyPress || type == QEvent::MouseButtonPress || type == QEvent::Wheel) &&
        m_lockTimer.isActive()) {
        m_lockTimer.start();
    }
    return false;
}

void KeyHolder::lock()
{
    ++m_locks;
    m_lockTimer.stop();
    if (m_state == State::Unlocked) {
        m_unsealed.reset();
        enter(State::Locked);
    }
}

void KeyHolder::enter(State state, const QString& problem)
{
    m_state = state;
    m_problem = problem;
    emit changed();
}

} // namespace countersign::ui
