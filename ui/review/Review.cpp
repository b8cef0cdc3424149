#include "ui/review/Review.h"

namespace countersign::ui {

Review::Review(const Document& document)
    : sql(statementPassages(document.request().statements))
    , reasons(document.request().statements.size() > 1 ? reasonPassages(document.request().statements) : Passages())
    , diff(diffPassages(document.request().evidence.impact.schemaDiff))
{
}

} // namespace countersign::ui
