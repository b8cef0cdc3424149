#include "ui/review/SchemaTabs.h"

#include "ui/style/CellTable.h"
#include "ui/style/Clipped.h"
#include "ui/style/Label.h"
#include "ui/style/Placeholder.h"
#include "ui/style/Wording.h"
#include "ui/text/PassageView.h"

namespace countersign::ui {
namespace {

QWidget* notRehearsed(const QString& subject, const model::Impact& impact)
{
    return new Placeholder({subject + " unknown",
                            impact.notes.empty()
                                ? "These statements were not rehearsed. Judge this from the SQL."
                                : "These statements were not rehearsed. Unknowns has what the review could not tell."});
}

} // namespace

QWidget* makeDiffTab(const model::Request& request, Passages diff)
{
    const model::Impact& impact = request.evidence.impact;
    const auto caveat = report::schemaCaveat(request);
    if (!impact.schemaDiff.empty()) {
        if (caveat) {
            diff.insert(diff.begin(), {{}, Passage::Face::Prose, proseSpans(toQt(*caveat), Tone::Caution)});
        }
        return named("schemaDiff", new PassageView(std::move(diff)));
    }
    if (caveat) {
        return new Placeholder({"No difference seen", toQt(*caveat)});
    }
    if (impact.failure) {
        return new Placeholder(
            {"Schema change unknown", "The rehearsal stopped at the error above, before it had changed anything."});
    }
    return impact.isRehearsed ? new Placeholder({"The schema stays as it is", "The review found no difference."})
                              : notRehearsed("Schema change", impact);
}

QWidget* makeObjectsTab(const std::vector<report::ChangedObject>& objects)
{
    auto* table = named("objectsTable", new CellTable({"Change", "Kind", "Name", "Consequence"}));
    for (const report::ChangedObject& object : objects) {
        table->root()->appendRow({cell(toQt(object.action), toneOf(object.tone)), cell(toQt(object.kind), Tone::Muted),
                                  cell(clipped(toQt(object.name))),
                                  cell(clipped(toQt(object.consequence)), toneOf(object.tone))});
    }
    table->fit();
    return table;
}

QWidget* makeCostTab(const model::Request& request)
{
    const model::Impact& impact = request.evidence.impact;
    Passages passages;
    for (const report::Remark& remark : report::costRemarks(request)) {
        const QString label = toQt(remark.label);
        const bool startsSection = !passages.empty() && passages.back().label != label;
        passages.push_back(
            {label, Passage::Face::Prose, proseSpans(toQt(remark.text), toneOf(remark.tone)), startsSection});
    }
    if (passages.empty()) {
        return impact.isRehearsed ? new Placeholder({"No locks or rewrites", "The review found none."})
                                  : notRehearsed("Locks and rewrites", impact);
    }
    return named("cost", new PassageView(std::move(passages)));
}

} // namespace countersign::ui
