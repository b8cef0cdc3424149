#pragma once

#include <QString>

#include <filesystem>

namespace countersign::ui {

/// The XDG autostart entry that starts the console of one socket at login.
class Autostart {
public:
    Autostart(const std::filesystem::path& program, const std::filesystem::path& socket);

    const std::filesystem::path& file() const { return m_file; }

    /// False too where the desktop's own settings have switched the entry off.
    bool isEnabled() const;

    /// Throws std::system_error.
    void setEnabled(bool isEnabled) const;

private:
    std::filesystem::path m_file;
    QString m_command;
};

} // namespace countersign::ui
