#include "ui/desktop/Settings.h"

#include "ui/keys/KeyHolder.h"

#include <QStandardPaths>

namespace countersign::ui {

Settings::Settings(const std::optional<QString>& file)
{
    if (file) {
        m_file.emplace(*file, QSettings::IniFormat);
        for (const QString& key : m_file->allKeys()) {
            m_values.insert(key, m_file->value(key));
        }
    }
}

QString Settings::usersFile()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/countersign/console.ini";
}

Scheme Settings::scheme() const
{
    return schemeNamed(m_values.value("theme").toString()).value_or(Scheme::System);
}

void Settings::setScheme(Scheme scheme)
{
    put("theme", schemeName(scheme));
    emit schemeChanged();
}

bool Settings::notifies() const
{
    return m_values.value("notifications", true).toBool();
}

void Settings::setNotifies(bool notifies)
{
    put("notifications", notifies);
    emit changed();
}

std::chrono::minutes Settings::idleLimit() const
{
    const std::chrono::minutes limit(m_values.value("idleMinutes").toInt());
    return limit.count() >= 1 && limit <= longestIdleLimit ? limit : KeyHolder::defaultIdleLimit;
}

void Settings::setIdleLimit(std::chrono::minutes limit)
{
    put("idleMinutes", static_cast<int>(limit.count()));
    emit changed();
}

QVariant Settings::layout(const QString& part) const
{
    return m_values.value("layout/" + part);
}

void Settings::setLayout(const QString& part, const QVariant& state)
{
    put("layout/" + part, state);
}

std::optional<QString> Settings::save()
{
    if (!m_file) {
        return std::nullopt;
    }
    m_file->sync();
    if (m_file->status() == QSettings::AccessError) {
        return m_file->fileName() + " cannot be written, so this lasts only until the console quits.";
    }
    return std::nullopt;
}

void Settings::put(const QString& key, const QVariant& value)
{
    if (m_file && m_values.value(key) != value) {
        m_file->setValue(key, value);
    }
    m_values.insert(key, value);
}

} // namespace countersign::ui
