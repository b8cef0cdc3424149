#include "keychain/Keychain.h"

#include <QEventLoop>
#include <qt6keychain/keychain.h>

namespace countersign::keychain {
namespace {

constexpr const char* serviceName = "countersign";
constexpr const char* keyEntry = "approver-key";
constexpr const char* successorEntry = "approver-key-next";
constexpr const char* probeEntry = "probe";

using LookupHandler = std::function<void(Lookup)>;
using FailureHandler = std::function<void(std::optional<Failure>)>;

/// The job has no parent, because the keychain's library would call back into one that was destroyed in flight. It
/// starts from the event loop, and deletes itself when it is done.
template <typename Job>
Job& startJob(const char* entry, QObject* context, std::function<void(const Job&)> done)
{
    auto* job = new Job(serviceName);
    job->setKey(entry);
    job->setInsecureFallback(false);
    QObject::connect(job, &Job::finished, context, [job, done = std::move(done)] { done(*job); });
    job->start();
    return *job;
}

Failure failureOf(const QKeychain::Job& job)
{
    const std::string detail = " (" + job.errorString().toStdString() + "). ";
    if (job.error() == QKeychain::AccessDenied || job.error() == QKeychain::AccessDeniedByUser) {
        return {Failure::Cause::Denied, "The system keychain refused access" + detail + "Unlock it and try again."};
    }
    return {Failure::Cause::NoKeychain,
            "No system keychain is available" + detail +
                "Countersign never stores your key in a file. Start a keychain such as GNOME Keyring or KWallet and "
                "then start Countersign again, or "
                "sign with an SSH key, by giving the command --ssh-key FILE."};
}

Lookup lookupFrom(const QKeychain::ReadPasswordJob& job)
{
    if (job.error() == QKeychain::EntryNotFound) {
        return NoKey{};
    }
    if (job.error() != QKeychain::NoError) {
        return failureOf(job);
    }
    try {
        return signing::SealedKey::decode(job.textData().toStdString());
    } catch (const signing::Error& error) {
        return Failure{Failure::Cause::DamagedEntry,
                       std::string("The keychain's entry ") + serviceName + '/' + job.key().toStdString() +
                           " cannot be used: " + error.what() +
                           ". To make a new key, first remove it with your keychain's manager."};
    }
}

void readKeyEntry(const char* entry, QObject* context, LookupHandler done)
{
    startJob<QKeychain::ReadPasswordJob>(entry, context,
                                         [done = std::move(done)](const auto& job) { done(lookupFrom(job)); });
}

void writeEntry(const char* entry, const std::string& text, QObject* context, FailureHandler done)
{
    startJob<QKeychain::WritePasswordJob>(entry, context, [done = std::move(done)](const auto& job) {
        done(job.error() == QKeychain::NoError ? std::nullopt : std::optional(failureOf(job)));
    }).setTextData(QString::fromStdString(text));
}

/// A keychain that is absent or locked also says "not found", and only a write tells them from an empty one. The
/// write may unlock it, so the key is then looked for again.
void confirmAbsence(QObject* context, const LookupHandler& done)
{
    writeEntry(probeEntry, "Countersign checks that the keychain works", context, [=](std::optional<Failure> failure) {
        if (failure) {
            done(std::move(*failure));
            return;
        }
        startJob<QKeychain::DeletePasswordJob>(probeEntry, context,
                                               [=](const auto&) { readKeyEntry(keyEntry, context, done); });
    });
}

std::optional<Failure> failureOfReadBack(const Lookup& lookup, const std::string& written)
{
    if (const auto* failure = std::get_if<Failure>(&lookup)) {
        return *failure;
    }
    if (const auto* key = std::get_if<signing::SealedKey>(&lookup); key == nullptr || key->encode() != written) {
        return Failure{Failure::Cause::NoKeychain, "The system keychain took the key but did not keep it."};
    }
    return std::nullopt;
}

void writeAndReadBack(const char* entry, const std::string& text, QObject* context, const FailureHandler& done)
{
    writeEntry(entry, text, context, [=](std::optional<Failure> failure) {
        if (failure) {
            done(std::move(failure));
            return;
        }
        readKeyEntry(entry, context, [=](const Lookup& lookup) { done(failureOfReadBack(lookup, text)); });
    });
}

/// A successor that stays behind does no harm, so this cannot fail.
void forgetSuccessor(const signing::PublicKey& key, QObject* context, const FailureHandler& done)
{
    readKeyEntry(successorEntry, context, [=](const Lookup& lookup) {
        const auto* successor = std::get_if<signing::SealedKey>(&lookup);
        if (successor != nullptr && successor->publicKey() == key) {
            startJob<QKeychain::DeletePasswordJob>(successorEntry, context, [=](const auto&) { done(std::nullopt); });
        } else {
            done(std::nullopt);
        }
    });
}

template <typename Result, typename Start>
Result waitForResult(const Start& start)
{
    QEventLoop loop;
    std::optional<Result> result;
    start(&loop, [&](Result value) {
        result.emplace(std::move(value));
        loop.quit();
    });
    loop.exec();
    return std::move(result).value();
}

} // namespace

void loadKey(QObject* context, std::function<void(Lookup)> done)
{
    readKeyEntry(keyEntry, context, [context, done = std::move(done)](Lookup lookup) {
        if (std::holds_alternative<NoKey>(lookup)) {
            confirmAbsence(context, done);
        } else {
            done(std::move(lookup));
        }
    });
}

void storeKey(const signing::SealedKey& key, QObject* context, std::function<void(std::optional<Failure>)> done)
{
    loadKey(context, [text = key.encode(), context, done = std::move(done)](const Lookup& lookup) {
        if (const auto* failure = std::get_if<Failure>(&lookup)) {
            done(*failure);
        } else if (std::holds_alternative<signing::SealedKey>(lookup)) {
            done(Failure{Failure::Cause::KeyExists, "The keychain already holds a Countersign key, which was kept."});
        } else {
            writeAndReadBack(keyEntry, text, context, done);
        }
    });
}

void replaceKey(const signing::SealedKey& key, QObject* context, std::function<void(std::optional<Failure>)> done)
{
    writeAndReadBack(keyEntry, key.encode(), context,
                     [publicKey = key.publicKey(), context, done = std::move(done)](std::optional<Failure> failure) {
                         if (failure) {
                             done(std::move(failure));
                         } else {
                             forgetSuccessor(publicKey, context, done);
                         }
                     });
}

void loadSuccessor(QObject* context, std::function<void(Lookup)> done)
{
    readKeyEntry(successorEntry, context, std::move(done));
}

void storeSuccessor(const signing::SealedKey& key, QObject* context, std::function<void(std::optional<Failure>)> done)
{
    writeAndReadBack(successorEntry, key.encode(), context, FailureHandler(std::move(done)));
}

Lookup loadKeyAndWait()
{
    return waitForResult<Lookup>(loadKey);
}

std::optional<Failure> storeKeyAndWait(const signing::SealedKey& key)
{
    return waitForResult<std::optional<Failure>>(
        [&](QObject* context, FailureHandler done) { storeKey(key, context, std::move(done)); });
}

std::optional<Failure> replaceKeyAndWait(const signing::SealedKey& key)
{
    return waitForResult<std::optional<Failure>>(
        [&](QObject* context, FailureHandler done) { replaceKey(key, context, std::move(done)); });
}

Lookup loadSuccessorAndWait()
{
    return waitForResult<Lookup>(loadSuccessor);
}

std::optional<Failure> storeSuccessorAndWait(const signing::SealedKey& key)
{
    return waitForResult<std::optional<Failure>>(
        [&](QObject* context, FailureHandler done) { storeSuccessor(key, context, std::move(done)); });
}

} // namespace countersign::keychain
