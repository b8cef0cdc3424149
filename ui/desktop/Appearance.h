#pragma once

#include "ui/style/Theme.h"

#include <QDBusVariant>
#include <QObject>

namespace countersign::ui {

/// Applies the chosen scheme. For the system's it also follows the desktop portal's wish for dark colours, which Qt's
/// own palette does not on every desktop.
class Appearance : public QObject {
    Q_OBJECT

public:
    Appearance();

    void choose(Scheme scheme);

private slots:
    void followSetting(const QString& group, const QString& key, const QDBusVariant& value);

private:
    void followPreference(QVariant preference);

    Scheme m_chosen = Scheme::System;
    bool m_prefersDark = false;
};

} // namespace countersign::ui
