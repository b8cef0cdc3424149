#pragma once

#include "control/Attestation.h"
#include "os/WorkerPool.h"
#include "ui/link/GateMemory.h"

#include <QObject>

namespace countersign::ui {

/// Holds a gate to the key that it had at the first meeting, and its ledger to the last checkpoint seen.
class GateTrust : public QObject {
    Q_OBJECT

public:
    /// With an empty `file`, it remembers only for as long as it lives.
    explicit GateTrust(std::filesystem::path file);
    /// Waits until the memory is on disk.
    ~GateTrust() override;

    [[nodiscard]] const GateMemory& memory() const { return m_memory; }
    /// The fingerprint of the key that the gate last proved to hold, if that is not the pinned one.
    [[nodiscard]] const std::string& stranger() const { return m_stranger; }

    [[nodiscard]] control::Attest challenge() const;
    /// Whether the answer comes from the pinned key, which the gate also claimed in its greeting.
    bool judge(const signing::PublicKey& claimed, const control::Attest& call, const control::Attestation& answer);

    /// Clears the alarms, and goes on from the key and the ledger as they are now. A fault that no alarm has named
    /// is not accepted.
    void accept();

signals:
    /// The alarms or the stranger.
    void changed();

private:
    bool judgeKey(const std::string& key);
    void judgeLedger(const control::Attest& call, const control::Attestation& answer);
    void showFault();
    [[nodiscard]] bool isFaultShown() const;
    void raise(Alarm alarm, const QString& text);
    void save();

    std::filesystem::path m_file;
    GateMemory m_memory;
    GateMemory m_saved;
    std::string m_stranger;
    QString m_fault;
    /// The file could not be read, so this is no first meeting, and the file stays until the operator accepts.
    bool m_hasForgotten = false;
    bool m_hasFailedToSave = false;
    os::WorkerPool m_thread{1};
};

} // namespace countersign::ui
