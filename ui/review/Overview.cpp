#include "ui/review/Overview.h"

#include "report/AccessWording.h"
#include "report/Headline.h"
#include "report/Remarks.h"
#include "report/Visible.h"
#include "report/Wording.h"
#include "ui/style/Clipped.h"
#include "ui/style/Label.h"
#include "ui/style/Panel.h"
#include "ui/style/Wording.h"

#include <QBoxLayout>
#include <QGridLayout>

namespace countersign::ui {
namespace {

constexpr std::size_t longestProject = 32;
constexpr qsizetype longestHeadline = 400;

QString searchPathText(const model::Target& target)
{
    QStringList schemas;
    for (const std::string& schema : target.searchPath) {
        schemas << visibleText(schema);
    }
    if (schemas.isEmpty()) {
        return "empty search path";
    }
    return (schemas.size() == 1 ? "schema " : "search path ") + schemas.join(", ");
}

QString signOf(model::Verdict verdict)
{
    if (verdict == model::Verdict::Holds) {
        return "✓";
    }
    return verdict == model::Verdict::Violated ? "✗" : "?";
}

} // namespace

QWidget* makeTargetBanner(const model::Target& target)
{
    const QString environment = visibleText(target.environment).toUpper();
    const bool isProduction = environment.startsWith("PROD");
    auto* banner = new Panel;
    banner->setTone(isProduction ? Tone::Danger : Tone::Muted);
    auto* line = new QHBoxLayout(banner);
    line->setContentsMargins(gap, gap, gap, gap);
    line->setSpacing(gap);

    auto* badge = named("environment", new Label);
    auto* name = named("targetName", new Label);
    for (Label* label : {badge, name}) {
        label->setFont(boldened(label->font()));
        line->addWidget(label, 0, Qt::AlignTop);
    }
    badge->say(environment, isProduction ? Tone::Danger : Tone::Muted);
    name->setText(visibleText(target.name));
    // The host may be a pooler's, which all projects share.
    if (!target.project.empty()) {
        auto* project = named("targetProject", new Label);
        project->setFont(name->font());
        project->setText("project " + toQt(report::visibleExcerpt(target.project, longestProject)));
        line->addWidget(project, 0, Qt::AlignTop);
    }
    const QString address =
        dotted({toQt(report::addressText(target)), searchPathText(target), "as " + visibleText(target.role)});
    line->addWidget(named("targetAddress", Label::paragraph(clipped(address))), 1);
    return banner;
}

QWidget* makeHeadline(const model::Request& request)
{
    return named("headline", Label::heading(clipped(toQt(report::headline(request)), longestHeadline)));
}

QWidget* makeVerdicts(const model::Request& request)
{
    return makeVerdicts(request.evidence.access, report::alerts(request));
}

QWidget* makeVerdicts(const model::Access& access, const std::vector<report::Remark>& alerts)
{
    auto* verdicts = new QWidget;
    auto* lines = new QGridLayout(verdicts);
    lines->setContentsMargins({});
    lines->setSpacing(smallGap);
    lines->setColumnStretch(1, 1);
    const auto addLine = [lines](const char* name, const QString& sign, std::string_view text, Tone tone) {
        const int row = lines->count() / 2;
        auto* mark = new Label(sign, tone);
        mark->setFont(boldened(mark->font()));
        lines->addWidget(mark, row, 0, Qt::AlignTop | Qt::AlignHCenter);
        lines->addWidget(named(name, Label::paragraph(clipped(toQt(text)), tone)), row, 1);
    };
    for (const report::Remark& alert : alerts) {
        addLine("alert", "!", alert.text, toneOf(alert.tone));
    }
    addLine("verdict", signOf(access.verdict), report::verdictText(access), toneOf(report::toneOf(access)));
    if (const std::optional<report::Remark> worst = report::worstFinding(access)) {
        addLine("worstFinding", {}, worst->label + ": " + worst->text, toneOf(worst->tone));
    }
    return verdicts;
}

} // namespace countersign::ui
