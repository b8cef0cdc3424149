#pragma once

#include "signing/Checkpoint.h"

#include <QString>

#include <filesystem>
#include <map>

namespace countersign::ui {

/// In the order of their gravity.
enum class Alarm { OtherKey, NoProof, LostEntries, Damage, NoMemory };

/// What the console knows of the gate at one socket, from one run to the next.
struct GateMemory {
    /// The fingerprint of its key; empty before the first meeting.
    std::string key;
    std::optional<signing::Mark> checkpoint;
    /// Each with what happened. They last until the operator accepts them.
    std::map<Alarm, QString> alarms;
    /// The damage that the operator has accepted, which the gate goes on reporting.
    QString knownFault;

    bool operator==(const GateMemory&) const = default;
};

std::filesystem::path memoryFileOf(const std::filesystem::path& socket, const std::filesystem::path& folder);

/// A blank memory if there is no such file. Throws std::runtime_error for one that cannot be read.
GateMemory loadMemory(const std::filesystem::path& file);
/// Waits for the disk. Throws std::system_error.
void saveMemory(const std::filesystem::path& file, const GateMemory& memory);

} // namespace countersign::ui
