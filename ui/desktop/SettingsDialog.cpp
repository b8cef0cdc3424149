#include "ui/desktop/SettingsDialog.h"

#include "ui/style/Wording.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QPushButton>
#include <QSpinBox>

#include <system_error>

namespace countersign::ui {

SettingsDialog::SettingsDialog(Settings& settings, const Autostart& autostart, QWidget* parent)
    : QDialog(parent)
    , m_settings(settings)
    , m_problem(named("settingsProblem", Label::paragraph()))
{
    setObjectName("settingsDialog");
    setWindowTitle("Settings");
    setAttribute(Qt::WA_DeleteOnClose);

    auto* form = new QFormLayout(this);
    form->setContentsMargins(pageMargin, pageMargin, pageMargin, pageMargin);
    form->setSpacing(gap);
    form->setSizeConstraint(QLayout::SetFixedSize);
    const auto addField = [form](const QString& caption, QWidget* field) {
        field->setAccessibleName(caption);
        form->addRow(new Label(caption), field);
    };
    form->addRow(Label::heading("Settings"));
    addField("Theme", makeTheme());
    addField("Lock the key when idle for", makeIdleLimit());
    form->addRow(makeNotifications());
    form->addRow(makeAutostart(autostart));
    form->addRow(m_problem);
    m_problem->hide();

    auto* close = named("closeSettings", new QPushButton("Close"));
    connect(close, &QPushButton::clicked, this, &QDialog::accept);
    auto* buttons = new QHBoxLayout;
    buttons->addStretch();
    buttons->addWidget(close);
    form->addRow(buttons);
}

QWidget* SettingsDialog::makeTheme()
{
    auto* theme = named("theme", new QComboBox);
    theme->addItems({"Follow the desktop", "Light", "Dark"});
    theme->setCurrentIndex(static_cast<int>(m_settings.scheme()));
    connect(theme, &QComboBox::activated, this, [this](int index) {
        m_settings.setScheme(static_cast<Scheme>(index));
        report(m_settings.save());
    });
    return theme;
}

QWidget* SettingsDialog::makeIdleLimit()
{
    auto* minutes = named("idleLimit", new QSpinBox);
    minutes->setRange(1, static_cast<int>(Settings::longestIdleLimit.count()));
    minutes->setSuffix(" min");
    minutes->setKeyboardTracking(false);
    minutes->setValue(static_cast<int>(m_settings.idleLimit().count()));
    connect(minutes, &QSpinBox::valueChanged, this, [this](int value) {
        m_settings.setIdleLimit(std::chrono::minutes(value));
        report(m_settings.save());
    });
    return minutes;
}

QWidget* SettingsDialog::makeNotifications()
{
    auto* box = named("notifications", new QCheckBox("&Notify me of new requests"));
    box->setChecked(m_settings.notifies());
    connect(box, &QCheckBox::clicked, this, [this](bool isChecked) {
        m_settings.setNotifies(isChecked);
        report(m_settings.save());
    });
    return box;
}

QWidget* SettingsDialog::makeAutostart(const Autostart& autostart)
{
    auto* box = named("startAtLogin", new QCheckBox("&Start at login, for this gate"));
    box->setChecked(autostart.isEnabled());
    connect(box, &QCheckBox::clicked, this, [this, box, autostart](bool isChecked) {
        try {
            autostart.setEnabled(isChecked);
            report(std::nullopt);
        } catch (const std::system_error& error) {
            box->setChecked(autostart.isEnabled());
            report(visibleMessage(autostart.file().string() + " cannot be changed: " + error.code().message() + '.'));
        }
    });
    return box;
}

void SettingsDialog::report(const std::optional<QString>& problem)
{
    m_problem->say(problem.value_or(QString()), Tone::Danger);
}

} // namespace countersign::ui
