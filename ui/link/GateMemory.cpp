#include "ui/link/GateMemory.h"

#include "os/Files.h"
#include "signing/Digest.h"

#include <QJsonDocument>
#include <QJsonObject>

#include <array>

namespace countersign::ui {
namespace {

/// In the order of Alarm.
constexpr std::array alarmNames{"other_key", "no_proof", "lost_entries", "damage", "no_memory"};

} // namespace

std::filesystem::path memoryFileOf(const std::filesystem::path& socket, const std::filesystem::path& folder)
{
    // Links are not followed: one that is pointed at another gate must not make that a first meeting.
    return folder / (signing::sha256Hex(std::filesystem::absolute(socket).lexically_normal().native()) + ".json");
}

GateMemory loadMemory(const std::filesystem::path& file)
{
    if (!std::filesystem::exists(file)) {
        return {};
    }
    const QJsonObject json = QJsonDocument::fromJson(QByteArray::fromStdString(os::readFile(file))).object();
    const std::string checkpoint = json["checkpoint"].toString().toStdString();
    GateMemory memory{.key = json["key"].toString().toStdString(),
                      .checkpoint = signing::Mark::parse(checkpoint),
                      .knownFault = json["known_fault"].toString()};
    if (!json["key"].isString() || (!memory.checkpoint && !checkpoint.empty())) {
        throw std::runtime_error(file.string() + " is damaged");
    }
    const QJsonObject alarms = json["alarms"].toObject();
    for (std::size_t index = 0; index < alarmNames.size(); ++index) {
        if (const QJsonValue text = alarms[alarmNames.at(index)]; text.isString()) {
            memory.alarms[static_cast<Alarm>(index)] = text.toString();
        }
    }
    return memory;
}

void saveMemory(const std::filesystem::path& file, const GateMemory& memory)
{
    QJsonObject alarms;
    for (const auto& [alarm, text] : memory.alarms) {
        alarms[alarmNames.at(static_cast<std::size_t>(alarm))] = text;
    }
    const QJsonObject json{
        {"key", QString::fromStdString(memory.key)},
        {"checkpoint", QString::fromStdString(memory.checkpoint ? memory.checkpoint->toString() : "")},
        {"alarms", alarms},
        {"known_fault", memory.knownFault}};
    std::filesystem::create_directories(file.parent_path());
    os::writeFile(file, QJsonDocument(json).toJson().toStdString());
}

} // namespace countersign::ui
