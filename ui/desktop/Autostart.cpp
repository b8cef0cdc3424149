#include "ui/desktop/Autostart.h"

#include "os/Files.h"
#include "ui/desktop/Instance.h"

#include <QFile>
#include <QRegularExpression>
#include <QStandardPaths>

namespace countersign::ui {
namespace {

constexpr const char* autostartEntry = R"([Desktop Entry]
Type=Application
Name=Countersign
Comment=Review the statements that a gate holds
Exec=%1
Terminal=false
)";

/// The Desktop Entry Specification escapes twice: once for the argument, and once for the value that holds it.
QString execArgument(const std::filesystem::path& path)
{
    QString text = QString::fromStdString(std::filesystem::absolute(path));
    text.replace(QRegularExpression(R"((["`$\\]))"), R"(\\1)");
    text.replace('\\', R"(\\)").replace('\n', R"(\n)").replace('\r', R"(\r)").replace('%', "%%");
    return '"' + text + '"';
}

} // namespace

Autostart::Autostart(const std::filesystem::path& program, const std::filesystem::path& socket)
    : m_file((QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/autostart/countersign-" +
              instanceName(socket) + ".desktop")
                 .toStdString())
    , m_command(execArgument(program) + " --background --socket " + execArgument(socket))
{
}

bool Autostart::isEnabled() const
{
    static const QRegularExpression switchedOff(R"(^(Hidden\s*=\s*true|X-GNOME-Autostart-enabled\s*=\s*false))",
                                                QRegularExpression::MultilineOption);
    QFile entry(m_file);
    return entry.open(QFile::ReadOnly) && !QString::fromUtf8(entry.readAll()).contains(switchedOff);
}

void Autostart::setEnabled(bool isEnabled) const
{
    if (!isEnabled) {
        std::filesystem::remove(m_file);
        return;
    }
    std::filesystem::create_directories(m_file.parent_path());
    os::writeFile(m_file, QString(autostartEntry).arg(m_command).toStdString(), os::publicFile);
}

} // namespace countersign::ui
