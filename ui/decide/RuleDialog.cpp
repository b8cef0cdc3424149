#include "ui/decide/RuleDialog.h"

#include "report/AccessWording.h"
#include "report/Visible.h"
#include "ui/style/Label.h"
#include "ui/style/Wording.h"

#include <QBoxLayout>
#include <QEvent>
#include <QPlainTextEdit>
#include <QRadioButton>
#include <QRegularExpression>
#include <QScrollBar>

#include <algorithm>

namespace countersign::ui {
namespace {

constexpr int editorLines = 14;

/// Hidden characters become markers in the text itself, so nothing is signed that was not seen. Offers may each bring
/// the same persona, which a file can state only once.
std::map<model::RuleSource, QString> textsBySource(const std::vector<model::RuleOffer>& offers)
{
    static const QRegularExpression sectionStart(R"(\n\s*\n(?=(#.*\n)*\[)|\n(?=\[(tables|functions|personas)\.))");
    std::map<model::RuleSource, QStringList> sections;
    std::map<model::RuleSource, QString> texts;
    for (const model::RuleOffer& offer : offers) {
        QString text = toQt(report::visibleBlock(toQt(offer.text).replace("\r\n", "\n").toStdString())).trimmed();
        QStringList& earlier = sections[offer.source];
        for (const QString& section : text.split(sectionStart)) {
            if (section.startsWith("[personas.") && earlier.contains(section)) {
                text.remove(text.indexOf(section), section.size());
            }
            earlier << section;
        }
        QString& joined = texts[offer.source];
        joined += (joined.isEmpty() ? "" : "\n") + text.trimmed() + '\n';
    }
    return texts;
}

QString ruleHeading(const std::vector<model::RuleOffer>& offers)
{
    std::vector<std::string> relations;
    for (const model::RuleOffer& offer : offers) {
        if (std::ranges::count(relations, offer.relation) == 0) {
            relations.push_back(offer.relation);
        }
    }
    return (relations.size() == 1 ? "Save a rule for " : "Save rules for ") + toQt(report::nameList(relations));
}

} // namespace

RuleDialog::RuleDialog(std::string target, model::RequestId request, const model::Access& access, KeyHolder& keys,
                       GateLink& link, QWidget* parent)
    : ActDialog(keys, link, parent)
    , m_saving{std::move(target), {}, access.rulesSha256, std::move(request)}
    , m_texts(textsBySource(access.offers))
    , m_source(m_texts.begin()->first)
    , m_provenance(named("provenance", Label::paragraph({}, Tone::Caution)))
    , m_unread(named("unreadRule", Label::paragraph()))
    , m_editor(named("ruleText", new QPlainTextEdit))
{
    setWindowTitle("Save rule");
    m_unread->hide();
    m_editor->setAccessibleName("Rule");
    m_editor->setFont(codeFont());
    m_editor->setTabChangesFocus(true);
    m_editor->setFixedHeight(editorLines * QFontMetrics(codeFont()).lineSpacing() + gap);
    m_editor->viewport()->installEventFilter(this);
    showSource(m_source);

    const bool reviewsAgain = !m_saving.request.empty();
    const QString effect =
        "It joins the rules of " + visibleText(m_saving.target) + ". What it does not grant is forbidden.";
    QList<QWidget*> content{named("ruleHeading", Label::heading(ruleHeading(access.offers))),
                            Label::paragraph(effect, Tone::Muted)};
    // A drafted rule would make whatever was seen the intent, so that belongs beside it.
    if (!access.observations.empty()) {
        content << named("seen", Label::paragraph("Seen: " + visibleMessage(access.observations.front()) + '.',
                                                  toneOf(report::toneOf(access))));
    }
    if (m_texts.size() > 1) {
        content << makeSourceChoice();
    }
    compose(content << m_provenance << m_editor << m_unread, makeForm("Optional"),
            reviewsAgain ? "Save rule and review again" : "Sign and save rule");
    connect(m_editor, &QPlainTextEdit::textChanged, this, [this] {
        m_texts[m_source] = m_editor->toPlainText();
        refresh();
    });
}

QWidget* RuleDialog::makeSourceChoice()
{
    auto* choice = new QWidget;
    auto* line = new QHBoxLayout(choice);
    line->setContentsMargins({});
    line->setSpacing(pageMargin);
    const auto add = [&](const char* name, const QString& title, model::RuleSource source) {
        auto* button = named(name, new QRadioButton(title));
        button->setChecked(source == m_source);
        connect(button, &QRadioButton::clicked, this, [this, source] { showSource(source); });
        line->addWidget(button);
    };
    add("draftedRule", "Drafted from the policies", model::RuleSource::Drafted);
    add("agentRule", "Proposed by the agent", model::RuleSource::Agent);
    line->addStretch();
    return choice;
}

void RuleDialog::showSource(model::RuleSource source)
{
    m_source = source;
    m_provenance->setText(toQt(report::provenanceText(source)));
    m_editor->setPlainText(QString(m_texts.at(source)));
}

bool RuleDialog::eventFilter(QObject* watched, QEvent* event)
{
    if (watched == m_editor->viewport() && event->type() == QEvent::Paint) {
        QMetaObject::invokeMethod(this, &RuleDialog::noteScrolling, Qt::QueuedConnection);
    }
    return ActDialog::eventFilter(watched, event);
}

/// An agent's rule could otherwise hide a second one below the fold.
void RuleDialog::noteScrolling()
{
    const QScrollBar* bar = m_editor->verticalScrollBar();
    if (bar->value() == bar->maximum()) {
        m_read.insert(m_source);
    }
    m_unread->say(m_read.contains(m_source) ? "" : "There is more below. Scroll to the end before saving.",
                  Tone::Caution);
    refresh();
}

bool RuleDialog::isComplete() const
{
    return m_read.contains(m_source) && !m_editor->toPlainText().trimmed().isEmpty();
}

model::Deed RuleDialog::deed() const
{
    model::SaveRules saving = m_saving;
    saving.text = m_editor->toPlainText().toStdString();
    return saving;
}

} // namespace countersign::ui
