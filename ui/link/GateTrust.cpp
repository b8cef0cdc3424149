#include "ui/link/GateTrust.h"

#include "os/Random.h"
#include "ui/style/Wording.h"

#include <future>

namespace countersign::ui {
namespace {

constexpr std::size_t challengeBytes = 32;
constexpr qsizetype mostFaultsShown = 4;

QString faultLine(const QString& fault)
{
    return "The gate reports: " + fault + '.';
}

} // namespace

GateTrust::GateTrust(std::filesystem::path file)
    : m_file(std::move(file))
{
    try {
        m_memory = m_file.empty() ? GateMemory() : loadMemory(m_file);
        m_saved = m_memory;
    } catch (const std::runtime_error& error) {
        m_hasForgotten = true;
        raise(Alarm::NoMemory, "The gate's key and last checkpoint are unknown: " + visibleMessage(error.what()) + '.');
    }
}

GateTrust::~GateTrust()
{
    std::promise<void> drained;
    m_thread.post([&drained] { drained.set_value(); });
    drained.get_future().wait();
}

control::Attest GateTrust::challenge() const
{
    return {os::randomHex(challengeBytes), m_memory.checkpoint};
}

bool GateTrust::judge(const signing::PublicKey& claimed, const control::Attest& call,
                      const control::Attestation& answer)
{
    const bool isProven = control::attesterOf(call, answer) == claimed;
    const bool isPinned = isProven && judgeKey(claimed.fingerprint());
    if (isPinned) {
        judgeLedger(call, answer);
    } else if (!isProven) {
        raise(Alarm::NoProof, QString("At %1, something at the gate's socket claimed the key %2, and could not sign "
                                      "with it.")
                                  .arg(localTime(os::now()), toQt(claimed.fingerprint())));
    }
    save();
    return isPinned;
}

bool GateTrust::judgeKey(const std::string& key)
{
    if (m_memory.key.empty() && !m_hasForgotten) {
        m_memory.key = key;
    }
    const std::string stranger = key == m_memory.key ? "" : key;
    if (std::exchange(m_stranger, stranger) != stranger) {
        if (!stranger.empty() && !m_hasForgotten) {
            m_memory.alarms[Alarm::OtherKey] =
                QString("At %1, the gate answered with the key %2. This console knows it by %3.")
                    .arg(localTime(os::now()), toQt(key), visibleText(m_memory.key));
        }
        emit changed();
    }
    return stranger.empty();
}

void GateTrust::judgeLedger(const control::Attest& call, const control::Attestation& answer)
{
    if (answer.isVerified && answer.fault.empty()) {
        m_memory.knownFault.clear();
    }
    m_fault = visibleMessage(answer.fault);
    if (!m_fault.isEmpty() && m_fault != m_memory.knownFault) {
        showFault();
    }
    // The checkpoint is the evidence, so it stays while the alarm does. An answer on one since accepted is stale.
    if (m_memory.alarms.contains(Alarm::LostEntries) || call.remembered != m_memory.checkpoint) {
        return;
    }
    if (call.remembered && !answer.holdsRemembered) {
        raise(Alarm::LostEntries, QString("It no longer holds entry %1 as this console saw it. It was cut off, "
                                          "rewritten, or swapped for an older copy. Revocations and freezes "
                                          "recorded since then no longer apply.")
                                      .arg(call.remembered->sequence));
        return;
    }
    const auto latest = answer.latest ? signing::openCheckpoint(*answer.latest) : std::nullopt;
    if (latest && latest->signer.fingerprint() == m_memory.key &&
        latest->checkpoint.mark.sequence > call.remembered.value_or(signing::Mark()).sequence) {
        m_memory.checkpoint = latest->checkpoint.mark;
    }
}

/// One that finds no room is raised once the others have been accepted.
void GateTrust::showFault()
{
    QString& text = m_memory.alarms[Alarm::Damage];
    if (!isFaultShown() && text.count('\n') + 1 < mostFaultsShown) {
        text += (text.isEmpty() ? "" : "\n") + faultLine(m_fault);
        emit changed();
    }
}

bool GateTrust::isFaultShown() const
{
    const auto damage = m_memory.alarms.find(Alarm::Damage);
    return damage != m_memory.alarms.end() && (damage->second + '\n').contains(faultLine(m_fault) + '\n');
}

void GateTrust::accept()
{
    if (!m_stranger.empty()) {
        m_memory = {.key = std::exchange(m_stranger, {})};
        m_hasForgotten = false;
    } else if (m_hasForgotten) {
        return;
    }
    if (m_memory.alarms.contains(Alarm::LostEntries)) {
        m_memory.checkpoint.reset();
    }
    if (isFaultShown()) {
        m_memory.knownFault = m_fault;
    }
    m_memory.alarms.clear();
    save();
    emit changed();
}

void GateTrust::raise(Alarm alarm, const QString& text)
{
    if (m_memory.alarms.emplace(alarm, text).second) {
        emit changed();
    }
}

void GateTrust::save()
{
    if (m_file.empty() || m_hasForgotten || m_saved == m_memory) {
        return;
    }
    m_saved = m_memory;
    const auto complain = [this](const QString& cause) {
        if (!std::exchange(m_hasFailedToSave, true)) {
            raise(Alarm::NoMemory, "A change of key or ledger would go unnoticed after this run: " + cause + '.');
        }
    };
    m_thread.post([this, memory = m_memory, complain] {
        try {
            saveMemory(m_file, memory);
        } catch (const std::system_error& error) {
            QMetaObject::invokeMethod(
                this, [complain, cause = visibleMessage(error.what())] { complain(cause); }, Qt::QueuedConnection);
        }
    });
}

} // namespace countersign::ui
