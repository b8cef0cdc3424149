#pragma once

#include "ui/style/Theme.h"

#include <QSettings>

#include <chrono>
#include <optional>

namespace countersign::ui {

/// What the console remembers between runs. Any process of the user can edit the file, so a value that makes no sense
/// reads as its default.
class Settings : public QObject {
    Q_OBJECT

public:
    static constexpr std::chrono::minutes longestIdleLimit{60};

    /// With no file, nothing is read or kept.
    explicit Settings(const std::optional<QString>& file = std::nullopt);

    static QString usersFile();

    Scheme scheme() const;
    void setScheme(Scheme scheme);

    bool notifies() const;
    void setNotifies(bool notifies);

    std::chrono::minutes idleLimit() const;
    void setIdleLimit(std::chrono::minutes limit);

    QVariant layout(const QString& part) const;
    void setLayout(const QString& part, const QVariant& state);

    /// Writes the file now, and says what went wrong, if anything.
    std::optional<QString> save();

signals:
    void schemeChanged();
    /// Anything but the scheme and the layout.
    void changed();

private:
    void put(const QString& key, const QVariant& value);

    std::optional<QSettings> m_file;
    QVariantMap m_values;
};

} // namespace countersign::ui
