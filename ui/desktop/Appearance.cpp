#include "ui/desktop/Appearance.h"

#include "ui/desktop/Bus.h"

namespace countersign::ui {
namespace {

constexpr BusObject portalSettings{"org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop",
                                   "org.freedesktop.portal.Settings"};
constexpr const char* appearanceGroup = "org.freedesktop.appearance";
constexpr const char* colorSchemeKey = "color-scheme";
constexpr uint darkPreference = 1;

} // namespace

Appearance::Appearance()
{
    const QDBusConnection bus = QDBusConnection::sessionBus();
    portalSettings.listen(bus, "SettingChanged", this, SLOT(followSetting(QString, QString, QDBusVariant)));
    callOnBus(bus, portalSettings.method("Read", {appearanceGroup, colorSchemeKey}), this,
              [this](const QVariant& preference) { followPreference(preference); });
}

void Appearance::choose(Scheme scheme)
{
    m_chosen = scheme;
    applyScheme(scheme);
    if (scheme == Scheme::System && m_prefersDark && !isDark()) {
        applyScheme(Scheme::Dark);
    }
}

void Appearance::followSetting(const QString& group, const QString& key, const QDBusVariant& value)
{
    if (group == appearanceGroup && key == colorSchemeKey) {
        followPreference(value.variant());
    }
}

void Appearance::followPreference(QVariant preference)
{
    // The portal's Read wraps its answer twice.
    while (preference.metaType() == QMetaType::fromType<QDBusVariant>()) {
        preference = preference.value<QDBusVariant>().variant();
    }
    if (const bool prefersDark = preference.toUInt() == darkPreference; prefersDark != m_prefersDark) {
        m_prefersDark = prefersDark;
        choose(m_chosen);
    }
}

} // namespace countersign::ui
