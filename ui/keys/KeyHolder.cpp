#include "ui/keys/KeyHolder.h"

#include "keychain/Keychain.h"
#include "signing/KeyChanges.h"
#include "ui/style/Wording.h"
#include "ui/work/OffThread.h"

#include <QCoreApplication>
#include <QPointer>

namespace countersign::ui {
namespace {

constexpr std::chrono::seconds rotationPollInterval{2};
constexpr const char* lockedMeanwhile = "The key was locked meanwhile. Try again.";

} // namespace

KeyHolder::KeyHolder(std::optional<signing::SigningKey> demoKey)
    : m_unsealed(std::move(demoKey))
{
    m_lockTimer.setSingleShot(true);
    m_lockTimer.setInterval(defaultIdleLimit);
    QCoreApplication::instance()->installEventFilter(this);
    connect(&m_lockTimer, &QTimer::timeout, this, &KeyHolder::lock);
    m_nextLook.setSingleShot(true);
    m_nextLook.setInterval(rotationPollInterval);
    connect(&m_nextLook, &QTimer::timeout, this, &KeyHolder::lookForRotation);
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
    keychain::loadKey(this, [this, passphrase, finish, locks = m_locks](const keychain::Lookup& lookup) {
        if (locks != m_locks) {
            finish(lockedMeanwhile);
        } else if (const auto* sealed = std::get_if<signing::SealedKey>(&lookup)) {
            adopt(*sealed);
            unseal(*sealed, passphrase, finish);
        } else if (const auto* failure = std::get_if<keychain::Failure>(&lookup)) {
            finish(toQt(failure->message));
        } else {
            lock();
            m_sealed.reset();
            enter(State::Missing);
            finish("The keychain no longer holds your key.");
        }
    });
}

void KeyHolder::unseal(const signing::SealedKey& sealed, const QString& passphrase, const Unlocked& done)
{
    runOffThread(
        this, [sealed, passphrase] { return sealed.unseal(passphrase.toStdString()); },
        [this, done, locks = m_locks](const std::optional<signing::SigningKey>& key) {
            if (locks != m_locks) {
                done(lockedMeanwhile);
                return;
            }
            if (!key) {
                done("That is not this key's passphrase. Try again.");
                return;
            }
            m_unsealed = key;
            m_lockTimer.start();
            enter(State::Unlocked);
            done(std::nullopt);
        },
        done);
}

void KeyHolder::follow(const signing::Approvers& approvers)
{
    m_approvers = approvers;
    lookForRotation();
}

/// The gate takes a new key before the keychain does. The successor is read first, since it goes last.
void KeyHolder::lookForRotation()
{
    if (!hasSealedKey() || nameAmong(m_approvers)) {
        return;
    }
    keychain::loadSuccessor(this, [this](const keychain::Lookup& next) {
        // A keychain that has refused is not asked again, since it may ask the operator each time.
        if (std::holds_alternative<keychain::Failure>(next)) {
            return;
        }
        keychain::loadKey(this, [this, next](const keychain::Lookup& lookup) {
            const auto* current = std::get_if<signing::SealedKey>(&lookup);
            if (current == nullptr || !hasSealedKey()) {
                return;
            }
            adopt(*current);
            const auto* successor = std::get_if<signing::SealedKey>(&next);
            if (successor != nullptr && signing::isInterruptedRotation(*current, *successor, m_approvers)) {
                m_nextLook.start();
            }
        });
    });
}

void KeyHolder::adopt(const signing::SealedKey& sealed)
{
    const bool isAnotherKey = publicKey() != sealed.publicKey();
    m_sealed = sealed;
    if (isAnotherKey) {
        lock();
        enter(State::Locked);
    }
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
